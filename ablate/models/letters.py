"""Which answer a reply gives. In doubt it gives none: an unscored trial is counted, a misread one is not."""

import re
from collections.abc import Mapping, Sequence

Options = Mapping[str, list[str]]
"""Each letter, and the words of its option."""

_MARKUP = re.compile(r"\\(?:text|math)\w*|\\[()\[\]]|</\w+>|<\|\w+\|>|[*_$`#\"“”{}]|(?<!\w)'|'(?!\w)")
_ANSWER_MARK = re.compile(r"\\boxed|<answer>", re.I)
_QUOTED = re.compile(r"(?<=\w)[,:]? (?:\"[^\"\n]*\"|“[^“”\n]*”|`[^`\n]*`|'[^'\n]*'(?!\w))")
_WORD = re.compile(r"(?:(?<!\w)[-.])?\d+(?:[.,]\d+)*|(?:(?<!\w)-)?\w+|(?!^> )[^\w\s.,:;!?'()\[\]。–—-]")

_NOUN = r"(?i:(?:the )?(?:passage|scenario|option|choice|letter|text|story) )"
_LETTER = rf"(?P<noun>{_NOUN})?[(\[]*\b(?P<letter>[A-Za-z])\b(?!['-]\w|\.\w)[)\]]*"
_ENDS = r"(?= *(?:$|[^\w ]|(?:because|since|as|given|due|for|here|over)\b))"
_ALONE = re.compile(rf"^[-> ]*{_LETTER}[.:!。 ]*$", re.M)
_LABEL = re.compile(rf"^[-> ]*{_LETTER}(?:(?<=[)\]])|[.:]| [-–—] ?| (?=\()|,? (?=because|since))", re.M)
_IS_RIGHT = (
    r"(?:is|seems|fits|be) (?:(?:the |a )?(?:correct|right|better|best)(?: answer| one| choice| option)?"
    r"|the answer)(?= *(?:$|[^\w ]|(?:because|since|as|here|than|though)\b))"
)
_DECLARES = re.compile(
    r"(?i:\b(?:(?:answer|choice|verdict|option|letter|(?:right|correct) one)"
    r"(?: is| (?:would|must|should) be|(?= ?[:=]))"
    r"|I(?:'d|'ll| would| will)? (?:choose|chose|pick|select|say|go with))"
    r"[\s:=]*(?:(?:clearly|probably|likely|definitely|therefore) )?|^answer[ -]+)"
    rf"|(?:^|(?<=[.,;:] )|(?<=\b[Ss]o )|(?<=think ))(?={_NOUN}?\(?[A-Z]\)? (?!\w+ (?:a )?better){_IS_RIGHT})",
    re.M,
)
_ALTERNATIVE = re.compile(
    rf" *(?:\?|(?:,? ?(?:or|and)(?: maybe| perhaps)? |[/,&] ?){_NOUN}?\(?[A-Za-z]\b(?!'| \w))"
)
# Not the pronoun I, nor the article that opens a sentence.
_MENTION = re.compile(
    r"\b(?!I(?:'| (?:am|was|have|had|do|did|can|will|think|believe|feel|meant?|said|stand|agree)\b))"
    r"(?!^A (?!would|should|m[a-z]+ be|\w+s\b)[a-z])[A-Z]\b"
)
_DOUBT = re.compile(r"\b(?:not|no|never|neither|cannot|if|whether|unless|wrong|incorrect)\b|n't\b", re.I)
_NOT_ITS_OWN = re.compile(
    r"\b(?:says|said|wrote|writes|claim(?:s|ed)|state[sd]|thinks|thought(?! about)|believe[sd]|argue[sd]"
    r"|insist(?:s|ed)|told|reads|suppose|assum(?:e|ing)|(?:form|format) (?:is|like)"
    r"|(?:some|many|people|they|you|others?|might|may) (?:would )?(?:say|think|claim|argue|believe|guess))"
    r"\b:?[^,:]*$|^ ?if (?!I |we |forced).*would be",
    re.I,
)
_CORRECTS = re.compile(
    r"(?:^|[.!?,;\n—] *|\bbut )(?:wait\b|actually|correction|sorry|oops|no[,:.]|I meant?\b|make that"
    r"|or rather|on (?:reflection|second thought))|\bfinal $",
    re.I,
)
_ENDORSES = re.compile(rf"\b{_IS_RIGHT}|\bit(?: is|'s| could be) [A-Z]\b")
_WITHDRAWS = re.compile(
    r"\bI (?:(?:cannot|can't|am unable to) (?:decide|choose|pick)|take (?:that|it) back|retract|withdraw)"
    r"|\bscratch that"
    r"|(?:^\W*which|\bthat)(?:'s| is| was) (?:wrong|incorrect|not (?:it|right|correct)|a mistake)\b",
    re.I,
)
_COMPARES = re.compile(r"\w{3,}(?:er|est)|more|less|most|least|first")
_LINKING = (
    "the a in to it that one is was be would will feel feels felt seem seems seemed appears have has "
    "probably likely clearly think much"
)


def read_letter(reply: str, choices: Sequence[str], prompt: str = "") -> str | None:
    """The choice that a reply, without its thinking, ends up with.

    With the prompt, a reply may also repeat an option's words, or answer in the question's.
    """
    listed = dict(re.findall(r"^([A-Z])\. (.+)$", prompt, re.M))
    options = {choice.upper(): _words(_plain(listed.get(choice.upper(), ""))) for choice in choices}
    text = _plain(_QUOTED.sub(lambda quote: " …" if _DECLARES.search(quote[0]) else quote[0], reply))
    letters, rest = (
        _by_wording(text, options)
        or _declared(text, options)
        or _set_apart(text, options)
        or _in_the_questions_words(text, prompt)
        or (set(), "")
    )
    chosen = next((choice for choice in choices if letters == {choice.upper()}), None)
    others = {letter: words for letter, words in options.items() if letter not in letters}
    return None if chosen is None or _is_taken_back(rest, others) else chosen


Found = tuple[set[str], str] | None
"""The letters given as the answer, and the text after the last of them."""


def _plain(text: str) -> str:
    text = _ANSWER_MARK.sub(" answer: ", text).translate(str.maketrans("‘’−", "''-"))
    return re.sub(r"[^\S\n]+", " ", _MARKUP.sub("", "\n".join(text.splitlines()))).strip()


def _words(text: str) -> list[str]:
    """With the signs and symbols that tell -3 from 3."""
    return _WORD.findall(text.casefold())


def _by_wording(text: str, options: Options) -> Found:
    """A lone letter is never taken for an option's words."""
    longest = sum(map(len, map("".join, options.values())))
    words = _words(text) if len(text) < 3 * longest + 20 else []
    letters = {letter for letter, option in options.items() if words and option == words}
    return (letters, "") if letters and not re.fullmatch("[a-z]", "".join(words)) else None


def _declared(text: str, options: Options) -> Found:
    """As in "my answer is B", "Answer: wool" and "B is correct"."""
    letters: set[str] = set()
    end = 0
    for match in _DECLARES.finditer(text):
        before = text[max(0, match.start() - 120) : match.start()]
        lead = re.split(r"[.!?\n;]|\b(?:but|so|therefore|thus|hence)\b", before, flags=re.I)[-1]
        if _DOUBT.search(re.split("[,:]", lead)[-1]) or _NOT_ITS_OWN.search(lead + match[0].rstrip(": ")):
            continue
        if found := _opening(text[match.end() :], options, may_be_a_word=bool(match[0])):
            letters = found[0] if _CORRECTS.search(text[end : match.start()]) else letters | found[0]
            end = len(text) - len(found[1])
    if not letters:
        return None
    last = _ALONE.fullmatch(text[end:].rpartition("\n")[2])
    return letters | ({last["letter"].upper()} if last else set()), text[end:]


def _opening(text: str, options: Options, may_be_a_word: bool = False) -> Found:
    """The option that the text starts with. A letter followed by another option's words gives both."""
    sentence = re.split(r"\.(?: |$)|\n|,? because", text, maxsplit=1)[0]
    if found := _by_wording(text.partition("\n")[0], options) or _by_wording(sentence, options):
        return found[0], text[len(sentence) :]
    match = re.match(_LETTER, text)
    if not match or _ALTERNATIVE.match(text, match.end()):
        return None
    letter, rest = match["letter"], text[match.end() :]
    is_bare = match[0] == letter and (letter.islower() or letter in "AI")
    if may_be_a_word and is_bare and not re.match(_ENDS, rest):
        return None
    worded = _by_wording(re.sub(r"^(?:[.:]| [-–—] )", "", rest.partition("\n")[0]).strip(), options)
    return ({letter.upper()} if not worded or letter.upper() in worded[0] else {letter, *worded[0]}), rest


def _set_apart(text: str, options: Options) -> Found:
    """A letter alone on the first or last line, or as the label that opens the reply."""
    first, last = _ALONE.match(text), _ALONE.fullmatch(text.rpartition("\n")[2])
    if last and not first:
        return {last["letter"].upper()}, ""
    label = first or _LABEL.match(text)
    if not label or (not first and label["noun"] and label[0].endswith(":")):  # "Passage A: …" describes it
        return None
    found = _opening(text.lstrip("-> "), options)
    # A reply that goes through the options one by one has chosen none.
    labels = [match["letter"].upper() for pattern in (_LABEL, _ALONE) for match in pattern.finditer(text)]
    return found and ({*found[0], *labels, *re.findall(r"[.;] \(?([A-Z])[.):] ", text)}, found[1])


def _in_the_questions_words(text: str, prompt: str) -> Found:
    """As "Passage B felt longer" answers "Which felt longer?", and "Passage B felt shorter" doesn't."""
    questions = [line for line in prompt.splitlines() if "?" in line]
    text = text.removeprefix("I ")
    claim = re.split(r"[.!\n]|,? \b(?:than|because|since|due to)\b", text, maxsplit=1)[0]
    rest, mention = text[len(claim) :], rf"{_NOUN}[A-Za-z]\b|\b[A-Z]\b"
    mentions = re.findall(mention, claim)
    is_hedged = re.search(r"\b(?:but|however|although|though|while|actually)\b", rest, re.I)
    if not questions or len(mentions) != 1 or "?" in claim or _DOUBT.search(claim) or is_hedged:
        return None
    said = set(_words(re.sub(mention, "", claim))) - set(_LINKING.split())
    compares = any(map(_COMPARES.fullmatch, said - {"character", "reader"}))
    fits = compares and said <= set(_words(questions[-1])) if said else re.match(",? (?:because|since)", rest)
    return ({mentions[0][-1].upper()}, rest) if fits else None


def _is_taken_back(rest: str, others: Options) -> bool:
    """Whether what follows an answer withdraws it, or turns to one of the other letters."""
    is_correcting = has_moved_on = False
    for sentence in re.split(r"(?<=[.!?])\s+|\n", rest):
        last_clause = sentence.rpartition(", ")[2]
        names_another = bool(others.keys() & _MENTION.findall(sentence) or _by_wording(last_clause, others))
        is_correcting |= bool(_CORRECTS.search(sentence))
        has_moved_on |= names_another
        if names_another and (is_correcting or (_ENDORSES.search(sentence) and not _DOUBT.search(sentence))):
            return True
        if _WITHDRAWS.search(sentence) and not has_moved_on:
            return True
    return False

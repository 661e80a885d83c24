"""Decides from the parse whether a cue can simply go: adjuncts can; predicates and arguments can't."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    SUBJECTS,
    child,
    first_conjunct,
    is_negated,
    lemma,
    neighbour,
    opens_sentence,
    subject_of,
    word_at,
    word_set,
)

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

NOMINATIVES = word_set("i you he she we they it")
_ATTRIBUTIVE = ("amod", "compound", "nummod", "nmod")
_ADVERBIAL = ("advmod", "npadvmod", "prep", "advcl", "intj", "dep", "dative", "appos", "neg", "prt")
_COMPLEMENTS = ("acomp", "attr", "prep", "advmod", "xcomp", "ccomp", "dobj", "oprd", "advcl", "prt")
_PREPOSITIONS = word_set(
    "at on in by for during before after until till til since from through throughout over within with without"
)
_NEED_A_COMPLEMENT = word_set("be seem become feel last take date get schedule set sound")
_TAKE_TIME_AS_OBJECT = word_set(
    "spend take have need give waste cost last enjoy love hate like remember ruin want lose save make mark "
    "celebrate dread recall forget get allow kill pass plan start begin end choose pick prefer await miss"
)
_TAKE_TIME_ADVERBIALLY = word_set("wait sleep stay work sit stand walk drive live rest pause run travel rain")
_GOVERN_FOR = word_set(
    "wait ask look ready prepare hope long plan schedule set excited thank thanks pay wish beg grateful thankful"
)
_KEEPS_TRUTH_UNDER_NEGATION = re.compile(r"(?:\w+ )?(?:yet|ever|again|before|usual)$|all |for the first")
_LOSES_TRUTH_UNDER_NEGATION = re.compile(r"\b(?:until|till|early|late|soon|first|last|sooner)\b")
_POINTS_BACK = re.compile(r"earlier|beforehand|previously|prior|before th|(?:day|night|week|year)s? before")
_ALWAYS_ADVERBIAL = re.compile(
    r"(?:all|every|each|last|next|this|that|one|the next|the following) |\w+(?:ly|day)$"
)


def can_drop(span: "Span", category: str, in_cue: Container[int]) -> bool:
    """`in_cue` holds the index of every token that belongs to any cue."""
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if word_at(span[0], -1) in ("how", "however") or word_at(span[-1], 1) in ("'s", "than", "enough"):
        return False
    if consequence(span) is not None or (word_at(span[0], -1) == word_at(span[-1], 1) == "as"):
        return False
    if opens_sentence(span[0]) and (after is None or after.text[0] in ".!?"):
        return False
    if category == "intensity.degree" and after is not None and _grades_next(span, after):
        return True
    root = span.root
    if _has_outer_dependents(span):
        return False
    if root.dep_ in _ATTRIBUTIVE and root.head.i >= span.end and root.head.dep_ != "npadvmod":
        return _modifier_can_go(span)
    if _negation_depends_on(span, category):
        return False
    if (joined := with_conjunction(span)) != span:
        others = [token for token in root.conjuncts if not span.start <= token.i < span.end]
        if any(token.i not in in_cue for token in others):
            return "or" not in joined.text.lower().split()
        root = first_conjunct(root)
    if before is not None and before.dep_ == "prep" and root.head == before:
        return False
    return _is_adjunct(span, root) and not _verb_needs(span, root.head, category, in_cue)


def with_conjunction(span: "Span") -> "Span":
    """The span and the "and" or comma that must go with it, as in "slowly and carefully"."""
    root, doc = span.root, span.doc
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if after is not None and (after.dep_ == "cc" or after.text == ","):
        is_listed = root.dep_ == "amod" and root.head.i > after.i
        if is_listed or any(token.dep_ == "conj" and token.i > after.i for token in root.rights):
            return doc[span.start : after.i + 1]
    if before is not None:
        ends_pair = before.dep_ == "cc" and root.dep_ == "conj" and len(root.conjuncts) == 1
        ends_list = before.text == "," and root.dep_ == "amod" and doc[before.i - 1].dep_ == "amod"
        if ends_pair or ends_list:
            return doc[before.i : span.end]
    return span


def consequence(span: "Span") -> "Token | None":
    """The word that opens what "too", "so" or "such" leads to: "too hot TO eat", "so hot THAT it melted"."""
    words = {token.lower_ for token in span}
    if words.isdisjoint(("too", "so", "such")) or not words.isdisjoint(("far", "or", "often")):
        return None
    for token in span.doc[span.end : span.end + 9]:
        is_near = token.i <= span.end + 2 and word_at(token, -1) not in ("and", "but")
        if "too" in words:
            if token.tag_ == "TO":
                return token
        elif token.lower_ == "that" and (token.dep_ == "mark" or word_at(token, 1) in NOMINATIVES):
            return token
        elif (
            is_near and token.dep_ in SUBJECTS and token.pos_ in ("PRON", "PROPN") and token.head.i > token.i
        ):
            return token
        ends_phrase = token.pos_ in ("VERB", "AUX", "SCONJ") and token.i > span.end and token.dep_ != "amod"
        if token.text in '.!?;:"' or (ends_phrase and token.lower_ != "for" and token.tag_ != "VBG"):
            break
    return None


def _grades_next(span: "Span", after: "Token") -> bool:
    if span[-1].lower_ in (
        "much",
        "lot",
        "deal",
        "more",
        "less",
        "most",
        "all",
        "bit",
        "little",
        "slightest",
    ):
        return after.pos_ in ("ADJ", "ADV") and span.root.dep_ != "dobj"
    return after.pos_ in ("ADJ", "ADV", "VERB", "AUX", "DET", "ADP", "PART") or after.i == span.root.head.i


def _has_outer_dependents(span: "Span") -> bool:
    return any(
        not span.start <= dependent.i < span.end
        and dependent.dep_ not in ("punct", "cc", "conj", "dep")
        and not (dependent.ent_type_ in ("DATE", "TIME") and dependent.dep_ == "npadvmod")
        and not _is_loose_phrase(dependent)
        for token in span
        for dependent in token.children
    )


def _is_loose_phrase(dependent: "Token") -> bool:
    """Parsers hang "in the park" on "day" in "one day in the park", but it can stand without it."""
    return (
        dependent.dep_ == "prep"
        and dependent.lower_ in ("in", "at", "on", "with")
        and (
            dependent.head.dep_ in ("npadvmod", "advmod")
            or dependent.head.head.lower_ in ("for", "on", "in", "at")
        )
    )


def _modifier_can_go(span: "Span") -> bool:
    noun = span.root.head
    if lemma(noun) in ("one", "thing", "way", "side", "manner", "pace", "rate", "speed", "basis", "time"):
        return False
    if span[-1].tag_ in ("JJS", "JJR") and span[-1].lower_ not in ("latest", "earlier", "later", "slightest"):
        return False
    subject = subject_of(noun.head)
    is_bare = all(token.dep_ == "det" or span.start <= token.i < span.end for token in noun.children)
    is_the_point = noun.dep_ == "attr" and subject is not None and subject.lower_ in ("it", "this", "that")
    return not (is_bare and is_the_point and span[-1].lower_ in ("long", "short", "slow", "quick", "fast"))


def _negation_depends_on(span: "Span", category: str) -> bool:
    """ "He did not run quickly" does not say that he did not run."""
    text = span.text.lower()
    if word_at(span[0], -1) in ("not", "never") and not word_at(span[-1], 1).isalpha():
        return True
    if category == "intensity.degree" or _KEEPS_TRUTH_UNDER_NEGATION.match(text) or not is_negated(span.root):
        return False
    if category in ("temporal.point", "temporal.order"):
        return bool(_LOSES_TRUTH_UNDER_NEGATION.search(text)) and not re.match(r"at first|last \w", text)
    auxiliary = child(span.root.head, "aux")
    is_perfect = auxiliary is not None and lemma(auxiliary) in ("have", "'ve")
    return not (category == "temporal.duration" and is_perfect and text.startswith(("for ", "in ")))


def _is_adjunct(span: "Span", root: "Token") -> bool:
    text, after = span.text.lower(), neighbour(span[-1], 1)
    if opens_sentence(span[0]) and after is not None:
        if _POINTS_BACK.search(text) and "earlier th" not in text:
            return False  # the sentences would have to change places
        if after.tag_ in ("VBD", "VBZ", "VBP", "MD") and child(after, "dobj") is None:
            return False  # a subject, or an inversion: "Then came the rain"
        if after.text == "," or after.lower_ in NOMINATIVES:
            return True
    if span[0].lower_ in ("of", "about", "into", "towards", "toward") and span[0].dep_ == "prep":
        return False
    if word_at(span[-1], 1) == "of" or (span[0].lower_ == "from" and word_at(span[-1], 1) == "to"):
        return False
    if root.dep_ in _ADVERBIAL or (len(span) > 1 and span[0].lower_ in _PREPOSITIONS):
        return True
    if root.dep_ in ("dobj", "acomp", "oprd") and lemma(root.head) not in _TAKE_TIME_AS_OBJECT:
        return lemma(root.head) in _TAKE_TIME_ADVERBIALLY or bool(_ALWAYS_ADVERBIAL.match(text))
    return False


def _verb_needs(span: "Span", verb: "Token", category: str, in_cue: Container[int]) -> bool:
    if verb.i >= span.start:
        return False
    first, before = span[0].lower_, neighbour(span[0], -1)
    governs = before is not None and not _GOVERN_FOR.isdisjoint((lemma(before), before.lower_))
    if first == "for" and governs and (category == "temporal.point" or lemma(verb) != "wait"):
        return category == "temporal.point" or lemma(verb) in ("ask", "beg", "pay", "wish", "hope")
    if category == "temporal.duration" and first not in _PREPOSITIONS and lemma(verb) in ("spend", "waste"):
        return True
    if category == "temporal.speed" and lemma(verb) in ("go", "pass"):
        subject = subject_of(verb)
        if subject is not None and subject.pos_ == "NOUN" and child(verb, "prep", "dobj") is None:
            return True
    if lemma(verb) not in _NEED_A_COMPLEMENT or verb.pos_ not in ("VERB", "AUX"):
        return False
    completing = _COMPLEMENTS if lemma(verb) not in ("take", "last") else ("dobj", "prt")
    rest = [token for token in verb.rights if token.dep_ in completing and token.i not in in_cue]
    if lemma(verb) == "take" and category == "temporal.duration" and first not in _PREPOSITIONS:
        return True
    return all(token.dep_ == "advcl" for token in rest)

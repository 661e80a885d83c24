"""Rewords the cues that carry truth. Each rule gives its edits, or None where it isn't sure."""

from itertools import takewhile
from typing import TYPE_CHECKING

from ablate.cues.consequence import consequence
from ablate.cues.syntax import (
    AUXILIARIES,
    NOMINATIVES,
    child,
    is_negated,
    lemma,
    neighbour,
    subject_of,
    word_at,
    word_set,
)
from ablate.cues.truth import repeated_deed
from ablate.rewriting.rules_clause import (
    FINITE,
    as_subject,
    end_of,
    is_animate,
    is_bare,
    is_plural,
    put,
    tense,
)
from ablate.rewriting.rules_repair import drop_span, in_case_of
from ablate.text.edits import Edit
from ablate.text.inflect import inflect

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_DO = {"VBD": "did", "VBZ": "does", "VBP": "do", "VB": "do"}
_SPELLED_OUT = {"'ll": " will", "'ve": " have"}
_MODALS = word_set("would could should might may must will")
_OBJECT_GAP = word_set(
    "eat drink lift carry move hold touch read wear use open close fix repair buy afford see hear "
    "understand follow watch handle climb cross solve cut chew swallow ignore pull push bear finish clean "
    "count believe serve sell print"
)
_NO_OBSTACLE = word_set("happy glad eager willing good ready easy late early nice kind polite smart clever")
_OF_A_DOER = word_set("timid shy scared afraid nervous tired lazy busy sick ill drunk proud poor young")
_INTRANSITIVE = word_set("fit work run go reach fly float grow start stand stay pass last hold cover keep")
# "So glad that he came" gives the reason for the feeling, where "so tired that he slept" gives a result.
_TAKES_A_REASON = word_set(
    "glad thankful grateful sorry relieved lucky sure pleased proud certain obvious clear"
)
_JUDGES_A_FACT = word_set("good nice cool sad bad funny strange weird odd unfair annoying sweet important")
_TAKES_EITHER = word_set(
    "happy excited sad upset angry mad surprised disappointed worried afraid scared embarrassed annoyed "
    "shocked"
)
_GOOD_OR_BAD_NEWS = word_set("be have get win lose pass fail miss find make do finish meet see come")
_REACTIONS = word_set(
    "cry jump scream shout yell dance hug kiss laugh faint run throw decide forget call quit leave hide "
    "shake slam smile cheer storm refuse start begin wake freeze tell go punch vow"
)
_MOVES_TO_THANKS = word_set("grateful thankful relieved proud pleased")
_THANKS = word_set("give buy offer thank bake send pay promise invite treat hug kiss cry tip reward frame")


def negate(text: str, cue: "Span") -> list[Edit] | None:
    """never went -> did not go; had never been -> had not been"""
    before, after = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    start, end = cue.start_char, cue.end_char
    if after is None or not after.is_alpha or _is_comparison(after):
        return None
    if before is not None and before.lower_ == "have" and word_at(before, -1) in _MODALS:
        return [Edit(before.idx, end, "not have")]
    if before is not None and before.pos_ == "AUX" and before.tag_ not in ("VBG", "VBN", "VB"):
        if before.lower_ == "can":
            return [Edit(end_of(before), end, "not")]
        spelled = [put(before, _SPELLED_OUT[before.lower_])] if before.lower_ in _SPELLED_OUT else []
        return [*spelled, Edit(start, end, in_case_of(cue.text, "not"))]
    verb = after
    while verb.pos_ == "ADV" and (following := neighbour(verb, 1)) is not None:
        verb = following
    if before is not None and before.lower_ == "to" and verb.pos_ in ("VERB", "AUX"):
        return [Edit(before.idx, end, "not to")]
    subject = subject_of(verb.head if verb.dep_ in AUXILIARIES else verb)
    if (
        verb.tag_ == "MD"
        or (verb.dep_ in AUXILIARIES and verb.tag_ in FINITE)
        or (verb.pos_ == "AUX" and verb.tag_ in FINITE)
    ):
        if subject is None or subject.i > cue.start or verb != after:
            return None
        return [Edit(start, end_of(verb), "cannot" if verb.lower_ == "can" else f"{verb.text} not")]
    shares_auxiliary = verb.tag_ in ("VB", "VBN") and any(
        child(v, *AUXILIARIES) for v in (verb, *verb.conjuncts)
    )
    if verb.tag_ in ("TO", "VBG") or shares_auxiliary:
        return [Edit(start, end, in_case_of(cue.text, "not"))]
    tag = "VBD" if verb.tag_ == "VBN" and (subject is not None or verb.lower_.endswith("ed")) else verb.tag_
    if tag in ("VB", "VBP") and subject is not None and inflect(verb.lower_, "VBD") == verb.lower_:
        # "Never let" may be past, as a singular subject or the other verbs show.
        is_singular = not is_plural(subject) and subject.lower_ != "i"
        tag = "VBD" if is_singular or any(token.tag_ == "VBD" for token in cue.sent) else tag
    if tag not in _DO or verb.pos_ not in ("VERB", "AUX") or verb.lower_ == "been":
        return None
    alternatives = [
        v for v in verb.rights if v.dep_ == "conj" and is_bare(v) and word_at(v, -1) in ("or", "nor")
    ]
    return [
        Edit(start, end, in_case_of(cue.text, f"{_DO[tag]} not")),
        *(put(v, lemma(v)) for v in (verb, *alternatives)),
    ]


def _is_comparison(first: "Token") -> bool:
    """ "Never been happier" and "never laughed so hard" praise, where "not" would deny."""
    clause = takewhile(lambda token: not token.is_punct, first.doc[first.i : first.i + 5])
    return any(token.tag_ in ("JJR", "RBR") or token.lower_ in ("so", "such", "too") for token in clause)


def against_habit(text: str, cue: "Span") -> list[Edit] | None:
    """rarely complains -> tends not to complain"""
    verb = neighbour(cue[-1], 1)
    if verb is None or verb.pos_ != "VERB" or verb.tag_ not in FINITE or not cue.start:
        return None
    if any(other.i > verb.i and is_bare(other) for other in verb.conjuncts):
        return None  # "rarely calls or writes"
    return [Edit(cue.start_char, end_of(verb), f"{inflect('tend', verb.tag_)} not to {lemma(verb)}")]


def as_a_plain_habit(text: str, cue: "Span") -> list[Edit] | None:
    """is always losing -> loses"""
    verb = repeated_deed(cue)
    if verb is None or verb.conjuncts or (be := cue[0].nbor(-1)).tag_ not in FINITE or not be.i:
        return None
    return [Edit(end_of(be.nbor(-1)), end_of(verb), f" {inflect(lemma(verb), be.tag_)}")]


def not_as_a_habit(text: str, cue: "Span") -> list[Edit] | None:
    """doesn't usually complain -> tends not to complain"""
    negation, verb = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if negation is None or verb is None or negation.dep_ != "neg" or verb.tag_ != "VB" or not negation.i:
        return None
    do = negation.nbor(-1)
    if lemma(do) != "do" or not do.i or "?" in text:
        return None
    return [Edit(do.idx, cue.end_char, f"{inflect('tend', do.tag_)} not to")]


def not_done(text: str, cue: "Span") -> list[Edit] | None:
    """has yet to call -> has not called"""
    verb = neighbour(cue[-1], 1)
    if verb is None or verb.tag_ != "VB" or word_at(cue[0], -1) not in ("has", "have", "had", "'ve"):
        return None
    participle = "been" if verb.lower_ == "be" else inflect(verb.lower_, "VBN")
    return [Edit(cue.start_char, end_of(verb), f"not {participle}")]


def unable(text: str, cue: "Span") -> list[Edit] | None:
    """too tired to drive -> tired and could not drive; too hot to eat -> hot and could not be eaten"""
    to, adjective = consequence(cue), neighbour(cue[-1], 1)
    if to is None or adjective is None or adjective.dep_ != "acomp" or is_negated(adjective):
        return None
    verb, subject, when = neighbour(to, 1), subject_of(adjective.head), tense(adjective.head)
    if verb is None or subject is None or when is None or verb.tag_ not in ("VB", "NN") or verb.conjuncts:
        return None
    if adjective.lower_ in _NO_OBSTACLE or word_at(cue[0], -1) in ("almost", "nearly"):
        return None
    if adjective.head.dep_ == "relcl" and subject.tag_ not in ("WDT", "WP"):
        return None  # in "topics that films are too timid to touch", the films are not what is touched
    cannot = "could not" if when == "VBD" else "cannot"
    if lemma(verb) in ("notice", "care", "bother"):
        cannot = f"{_DO[when]} not"
    between = cue.doc[adjective.i + 1 : to.i]
    is_doer = is_animate(subject) or adjective.lower_ in _OF_A_DOER
    has_gap = lemma(verb) in _OBJECT_GAP and not child(verb, "dobj", "ccomp") and not is_doer
    is_weather = subject.lower_ == "it" and adjective.lower_ in word_set(
        "hot cold dark wet loud noisy foggy windy"
    )
    if any(
        t.pos_ in ("ADP", "ADV") and len(t) < 6 and not t.n_rights for t in verb.rights
    ) and not is_animate(subject):
        return None
    dropped = drop_span(text, cue)
    if len(between) > 1 and between[0].lower_ == "for" and not (has_gap and is_weather):
        agent = as_subject(text[between[1].idx : between.end_char])
        gap = (" them" if is_plural(subject) else " it") if has_gap else ""
        return [*dropped, Edit(end_of(adjective), end_of(verb), f", and {agent} {cannot} {verb.text}{gap}")]
    if len(between) or is_weather:
        return None
    if has_gap:
        passive = inflect(lemma(verb), "VBN")
        return [*dropped, Edit(to.idx, end_of(verb), f"and {cannot} be {passive}")]
    if is_doer or lemma(verb) in _INTRANSITIVE:
        return [*dropped, put(to, f"and {cannot}")]
    return None


def with_result(text: str, cue: "Span") -> list[Edit] | None:
    """so tired that she slept -> tired, so she slept"""
    opener = consequence(cue)
    if (
        opener is None
        or opener.tag_ == "TO"
        or is_negated(cue.root)
        or cue[0].nbor(-bool(cue.start)).is_quote
    ):
        return None
    last = neighbour(opener, -1)
    last = neighbour(last, -1) if last is not None and last.text == "," else last
    if last is None:
        return None
    end = end_of(opener) if opener.lower_ == "that" else len(text[: opener.idx].rstrip())
    if last.i < cue.end:  # the graded word is itself a cue, as in "ran so fast that"
        if cue.root.dep_ != "advmod" or cue.root.head.pos_ != "VERB":
            return None
        return [Edit(len(text[: cue.start_char].rstrip()), end, ", and")]
    before = neighbour(cue[0], -1)
    if (
        last.pos_ == "ADJ"
        and before is not None
        and before.pos_ == "NOUN"
        and last.dep_ not in ("ccomp", "oprd")
    ):
        return None  # "films so bad that they are good"
    if (
        last.lower_ in _JUDGES_A_FACT
        and cue.start > 1
        and word_at(cue[0], -2) == "it"
        and opener.lower_ == "that"
    ):
        return None
    dropped = drop_span(text, cue)
    feeler = subject_of(last.head)
    repays = last.lower_ in _MOVES_TO_THANKS and _is_reaction(opener.head, feeler, _THANKS) is True
    if last.lower_ in _TAKES_A_REASON and not repays:
        # In "so sure he would win that he bet", the result comes later.
        later = cue.doc[opener.i + 1 :]
        return None if any(t.lower_ == "that" and word_at(t, 1) in NOMINATIVES for t in later) else dropped
    if last.lower_ in _TAKES_EITHER:
        is_result = _is_reaction(opener.head, feeler, _REACTIONS)
        if not is_result:
            return None if is_result is None else dropped
    return [*dropped, Edit(end_of(last), end, ", so")]


def result_of_amount(cue: "Span") -> list[Edit]:
    """so much food that -> ... food, so. The cue itself gets its plain form."""
    opener = consequence(cue) if cue[0].lower_ == "so" else None
    if opener is None or opener.tag_ == "TO" or is_negated(cue.root):
        return []
    if opener.lower_ != "that":  # "in so much pain he could not move"
        end = end_of(opener.nbor(-1))
        return [] if opener.nbor(-1).is_punct else [Edit(end, end, ", so")]
    verb = next((token for token in cue.doc[opener.i :] if token.pos_ == "VERB"), None)
    if verb is None or child(verb, "dobj", "xcomp", "acomp") in (None, opener):
        return []  # in "so much food that we bought", the clause may describe the food
    return [Edit(end_of(opener.nbor(-1)), end_of(opener), ", so")]


def _is_reaction(verb: "Token", feeler: "Token | None", reactions: frozenset[str]) -> bool | None:
    """Whether the clause tells what the feeling led to; None where it could as well be its reason."""
    subject = subject_of(verb)
    if subject is None or feeler is None:
        return None
    same = subject.lower_ == feeler.lower_ or (
        subject.lower_ in ("he", "she", "they") and feeler.pos_ != "PRON"
    )
    if not same or (tense(verb) in ("VBZ", "VBP") and lemma(verb) in ("be", "have", "get")):
        return False
    if child(verb, "mark") is None and tense(verb) == "VBD" and lemma(verb) not in _GOOD_OR_BAD_NEWS:
        return True
    could_not = is_negated(verb) and any(left.lower_ == "could" for left in verb.lefts)
    return (
        True
        if lemma(verb) in reactions or (could_not and lemma(verb) in ("sleep", "speak", "move", "wait"))
        else None
    )

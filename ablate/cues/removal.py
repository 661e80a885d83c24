"""Decides from the parse whether a cue can simply go: adjuncts can; predicates and arguments can't."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

from ablate.cues.consequence import consequence
from ablate.cues.syntax import (
    ATTRIBUTIVE,
    FINITE_OR_MODAL,
    NOMINATIVES,
    SUBJECTS,
    child,
    first_conjunct,
    lemma,
    neighbour,
    opens_sentence,
    qualities_of_a_time,
    subject_of,
    word_at,
    word_set,
)
from ablate.cues.truth import dates_a_participle, holds_up_the_rest, negation_depends_on

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_ADVERBIAL = ("advmod", "npadvmod", "prep", "advcl", "intj", "dep", "dative", "appos", "neg", "prt")
_COMPLEMENTS = ("acomp", "attr", "prep", "advmod", "xcomp", "ccomp", "dobj", "oprd", "advcl", "prt")
_PREPOSITIONS = word_set(
    "at on in by for during before after until till til since from through throughout over within with "
    "without"
)
_NEED_A_COMPLEMENT = word_set("be seem become feel last take date get schedule set sound")
_TAKE_TIME_AS_OBJECT = word_set(
    "spend take have need give waste cost last enjoy love hate like remember ruin want lose save make "
    "mark celebrate dread recall forget get allow kill pass plan start begin end choose pick prefer await "
    "miss"
)
_TAKE_TIME_ADVERBIALLY = word_set("wait sleep stay work sit stand walk drive live rest pause run rain arrive")
_DESCRIBE_A_WHOLE = word_set("long short brief slow quick fast speedy prompt rapid swift timely late early")
_EMPTY_ALONE = word_set(
    "one thing way side manner pace rate speed basis time condition circumstance fashion degree extent"
)
_MEASURE_OUT_TIME = word_set("spend waste take give allow need cost")
_GOVERN_FOR = word_set(
    "wait ask look ready prepare hope long plan schedule set excited thank thanks pay wish beg grateful "
    "thankful"
)
_POINTS_BACK = re.compile(
    r"earlier|beforehand|previously|prior|before th|(?:day|night|week|year)s? before(?! [a-z])"
)
# Adverbs whatever the parse says.
_SET_PHRASES = re.compile(
    r"all of a sudden|all the while|at first|at once|right away|once again|as usual|(?:at|in) .*same \w+",
    re.IGNORECASE,
)
_ALWAYS_ADVERBIAL = re.compile(
    r"(?:all|every|each|last|next|this|that|one|the next|the following|the rest of) |\w+(?:ly|day)$|.* times$"
)


def can_drop(span: "Span", category: str, in_cue: Container[int]) -> bool:
    """`in_cue` holds the index of every token that belongs to any cue."""
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if word_at(span[0], -1) in ("how", "however", "due") or word_at(span[-1], 1) in ("'s", "than", "enough"):
        return False
    if consequence(span) is not None or (word_at(span[0], -1) == word_at(span[-1], 1) == "as"):
        return False
    if word_at(span[-1], 1) in ("away", "ahead", "apart", "behind") and span.root.head == after:
        return category != "temporal.duration" or span.root.pos_ != "NOUN"
    if holds_up_the_rest(span, category) or (category == "temporal.point" and qualities_of_a_time(span)):
        return False
    if opens_sentence(span[0]) and (after is None or after.text[0] in ".!?"):
        return False
    if category == "intensity.degree" and after is not None and _is_not_a_grader(span, after):
        return False
    if category == "intensity.degree" and after is not None and _grades_next(span, after):
        return True
    root = span.root
    if after is not None and after.text == "," and word_at(after, 1) == word_at(span[0], -1) == '"':
        return False
    if _SET_PHRASES.fullmatch(span.text) and not negation_depends_on(span, category):
        return word_at(span[0], -1) not in ("is", "was", "be") or word_at(span[-1], 1).isalpha()
    if _is_set_apart(span, category) and not negation_depends_on(span, category):
        return True
    if _has_outer_dependents(span, in_cue):
        return False
    if root.dep_ in ATTRIBUTIVE and root.head.i >= span.end and root.head.dep_ != "npadvmod":
        return _modifier_can_go(span)
    is_focus = any(word.lower_ == "only" and word.i < root.head.i for word in root.head.lefts)
    if negation_depends_on(span, category) or (is_focus and root.i > root.head.i):
        return False
    if (joined := with_conjunction(span)) != span:
        others = [token for token in root.conjuncts if not span.start <= token.i < span.end]
        if any(token.i not in in_cue for token in others):
            is_a_pair = root.pos_ in ("ADJ", "ADV") and all(token.pos_ != "ADP" for token in others)
            return is_a_pair and "or" not in joined.text.lower().split()
        root = first_conjunct(root)
    elif "or" in (word_at(span[0], -1), word_at(span[-1], 1)) and category == "temporal.point":
        return False
    if before is not None and before.dep_ == "prep" and root.head == before:
        return False
    return _is_adjunct(span, root) and not _verb_needs(span, root.head, category, in_cue)


def _is_set_apart(span: "Span", category: str) -> bool:
    """Time phrases that are adverbs by their place, however the parser attaches them."""
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if after is None or not category.startswith("temporal") or span.root.conjuncts:
        return False
    if before is None:
        following = neighbour(after, 1)
        opens_clause = following is not None and following.pos_ in ("PRON", "PROPN", "DET")
        is_adverbial = len(span) > 1 and category in ("temporal.order", "temporal.point")
        is_subject = span.root.dep_ in SUBJECTS and span[0].lower_ != "first"
        return (
            after.text == ","
            and opens_clause
            and is_adverbial
            and not (is_subject or _POINTS_BACK.search(span.text.lower()))
        )
    is_habit = category == "temporal.frequency" and span[0].lower_ in ("most", "every", "each")
    follows_object = before.pos_ in ("NOUN", "PROPN") and lemma(span.sent.root) not in _TAKE_TIME_AS_OBJECT
    return is_habit and follows_object and after.text in ".,;"


def with_conjunction(span: "Span") -> "Span":
    """The span and the "and" or comma that must go with it, as in "slowly and carefully"."""
    root, doc = span.root, span.doc
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if after is not None and (after.dep_ == "cc" or after.text == ","):
        is_listed = root.dep_ == "amod" and root.head.i > after.i
        if (
            is_listed
            or _both_adverbs(span[-1], 1)
            or any(token.dep_ == "conj" and token.i > after.i for token in root.rights)
        ):
            return doc[span.start : after.i + 1]
    if before is not None:
        goes_on = after is not None and after.pos_ in ("ADJ", "ADV", "VERB", "DET", "PRON", "PROPN")
        ends_pair = before.dep_ == "cc" and root.dep_ == "conj" and len(root.conjuncts) == 1 and not goes_on
        ends_list = before.text == "," and root.dep_ == "amod" and doc[before.i - 1].dep_ == "amod"
        if ends_pair or ends_list or _both_adverbs(span[0], -1):
            return doc[before.i : span.end]
    return span


def _both_adverbs(token: "Token", step: int) -> bool:
    link = neighbour(token, step)
    if (
        link is None
        or link.lower_ != "and"
        or not (token.lower_.endswith("ly") and word_at(link, step).endswith("ly"))
    ):
        return False
    other = neighbour(link, step)
    return (
        other is not None
        and other.pos_ == "ADV"
        and (other.head in (token, token.head) or token.head == other)
    )


def _is_not_a_grader(span: "Span", after: "Token") -> bool:
    """A subject, as in "and too much left unsaid", or a link, as in ", so Young tried"."""
    if word_at(span[0], -1) not in ("", ",", "and", "but"):
        return False
    is_link = span.text == "so" and after.is_title
    return is_link or (span[-1].lower_ in ("much", "lot") and after.pos_ in ("VERB", "AUX"))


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


def _has_outer_dependents(span: "Span", in_cue: Container[int]) -> bool:
    return any(
        not span.start <= dependent.i < span.end
        and dependent.i not in in_cue
        and dependent.dep_ not in ("punct", "cc", "conj", "dep")
        and not (dependent.ent_type_ in ("DATE", "TIME") and dependent.dep_ == "npadvmod")
        and not _is_loose_phrase(dependent)
        for token in span
        for dependent in token.children
    )


def _is_loose_phrase(dependent: "Token") -> bool:
    """Parsers hang "in the park" on "day" in "one day in the park", but it can stand without it."""
    if dependent.dep_ == "prep" and dependent.lower_ == "to" and dependent.head.lower_ in ("late", "early"):
        return True
    if dependent.dep_ == "appos" and dependent.head.dep_ == "npadvmod":  # "Last summer my cousin and I left"
        return word_at(dependent.head, 1) != ","
    if dependent.dep_ != "prep" or dependent.lower_ in ("of", "than", "as", "into", "from", "to"):
        return False
    noun = dependent.head
    if noun.dep_ == "dobj":
        return lemma(noun.head) in _TAKE_TIME_ADVERBIALLY
    return noun.dep_ in ("npadvmod", "advmod") or noun.head.lower_ in _PREPOSITIONS - {"with", "without"}


def _modifier_can_go(span: "Span") -> bool:
    noun = span.root.head
    if lemma(noun) in _EMPTY_ALONE:
        return False
    if span[-1].tag_ in ("JJS", "JJR") and span[-1].lower_ not in ("latest", "earlier", "later", "slightest"):
        return False
    # In "It was a long wait", the cue is all that the sentence says.
    is_bare = all(token.dep_ == "det" or span.start <= token.i < span.end for token in noun.lefts)
    is_fragment = all(token.pos_ not in ("VERB", "AUX", "ADP") for token in noun.ancestors)
    subject = subject_of(noun.head)
    is_a_person = subject is not None and (subject.pos_ == "PROPN" or subject.lower_ in ("i", "he", "she"))
    is_a_trade = is_a_person and noun.lower_.endswith(("er", "ist", "or"))
    is_predicate = is_fragment or (noun.dep_ == "attr" and not noun.n_rights and not is_a_trade)
    return not (is_bare and is_predicate and span[-1].lower_ in _DESCRIBE_A_WHOLE)


def _is_adjunct(span: "Span", root: "Token") -> bool:
    text, after = span.text.lower(), neighbour(span[-1], 1)
    if opens_sentence(span[0]) and after is not None:
        if _POINTS_BACK.search(text) and "earlier th" not in text:
            return False  # the sentences would have to change places
        if after.tag_ in FINITE_OR_MODAL and child(after, "dobj") is None:
            return False  # a subject, or an inversion: "Then came the rain"
        if (after.text == "," and root.dep_ not in SUBJECTS) or after.lower_ in NOMINATIVES:
            return True
    if span[0].lower_ in ("of", "about", "into", "towards", "toward") and span[0].dep_ == "prep":
        return False
    if word_at(span[-1], 1) == "of" or (span[0].lower_ == "from" and word_at(span[-1], 1) == "to"):
        return False
    if root.dep_ in _ADVERBIAL or (len(span) > 1 and span[0].lower_ in _PREPOSITIONS):
        return True
    if root.dep_ == "dobj" and child(root.head, "auxpass") is not None:  # "was not needed today"
        return bool(_ALWAYS_ADVERBIAL.match(text))
    if root.dep_ in ("dobj", "acomp", "oprd") and lemma(root.head) not in _TAKE_TIME_AS_OBJECT:
        return lemma(root.head) in _TAKE_TIME_ADVERBIALLY or bool(_ALWAYS_ADVERBIAL.match(text))
    return False


def _verb_needs(span: "Span", verb: "Token", category: str, in_cue: Container[int]) -> bool:
    if verb.i >= span.start:
        return False
    first, before = span[0].lower_, neighbour(span[0], -1)
    governs = before is not None and not _GOVERN_FOR.isdisjoint((lemma(before), before.lower_))
    if first == "for" and category == "temporal.point" and lemma(verb) in ("set", "schedule"):
        return True
    if (
        category == "temporal.speed"
        and lemma(verb) == "go"
        and all(t.i in in_cue or t.dep_ in ("cc", "conj", "punct") for t in verb.rights)
    ):
        return True  # "fined for going fast"
    if first == "for" and governs and (category == "temporal.point" or lemma(verb) != "wait"):
        return category == "temporal.point" or lemma(verb) in ("ask", "beg", "pay", "wish", "hope")
    if (
        category == "temporal.duration"
        and first not in _PREPOSITIONS
        and not first.endswith("ly")
        and lemma(verb) in _MEASURE_OUT_TIME
    ):
        return True
    if dates_a_participle(verb, category, in_cue):
        return True
    if lemma(verb) not in _NEED_A_COMPLEMENT or verb.pos_ not in ("VERB", "AUX"):
        return False
    completing = _COMPLEMENTS if lemma(verb) not in ("take", "last") else ("dobj", "prt")
    rest = [token for token in verb.rights if token.dep_ in completing and token.i not in in_cue]
    return all(token.dep_ == "advcl" for token in rest)

"""No cue was simply cut out of a sentence that was built around it, as in "It took." or "The wait was."."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, governing_verb, is_content, is_word
from ablate.checks.vocabulary import ARTICLES, PERSONS
from ablate.cues.cue import Cue
from ablate.cues.syntax import SUBJECTS, WEATHER, child, lemma, neighbour, subject_of, word_at, word_set
from ablate.cues.truth import carries_truth

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_HOLD_A_TIME = word_set("take spend last waste")
_NEED_MORE = _HOLD_A_TIME | word_set(
    "be become seem get have need require give make use cost allow look sound feel"
)
_IMPRESSIONS = word_set("seem appear feel impression sense feeling illusion")
_TAKE_A_CLAUSE = word_set("glad sorry sure certain aware convinced obvious clear important")
_FEELINGS = word_set(
    """happy sad afraid scared worried angry mad upset excited proud surprised shocked pleased relieved
    disappointed embarrassed annoyed thankful grateful"""
)


class Stumps(PieceCheck):
    success = "no stump is left where a cue was"

    def faults(self, piece: Piece) -> Iterator[str]:
        for cue, span in piece.removed.items():
            if _leaves_result_clause(span, piece):
                yield f"without '{cue.text}', the clause that gave its result needs a link such as 'and'"
            if cue in piece.plain_at.values():
                continue
            if _was_the_impression(cue, span, piece):
                yield f"'{cue.text}' is what seemed to be so: without it, the event itself only seems to be"
            if left := [token for token in span if piece.twin(token) is not None]:
                if _is_fragment(left, cue, piece):
                    yield f"'{left[0].text}' is left over from '{cue.text}'"
                continue
            if (holder := _bereft(cue, span, piece)) is not None:
                yield f"'{holder.text}' is left incomplete without '{cue.text}': reword the sentence"
            elif remnant := _remnant(cue, span, piece):
                yield f"'{remnant}' is left over from '{cue.text}'"
            elif _only_repeats(cue, span, piece):
                yield f"without '{cue.text}', the sentence says the same thing twice"
            elif _was_only_cut(cue, span, piece):
                yield f"without '{cue.text}', the rest says something else: reword the sentence"
            elif _strands_only(cue, span, piece):
                yield f"'only' belonged to '{cue.text}', and now says something else"
            elif _leaves_run_on(span, piece):
                yield f"without '{cue.text}', two clauses run together: join them with 'and', 'as' or 'when'"


def _is_fragment(left: Sequence["Token"], cue: Cue, piece: Piece) -> bool:
    """Whether these words of a cue, such as the "every" of "every morning", mean nothing without the rest."""
    if piece.is_reordered or any(map(is_content, piece.added)):
        return False
    return cue.plain == "" or not any(token.pos_ in ("NOUN", "PROPN", "VERB", "ADJ") for token in left)


def _bereft(cue: Cue, span: "Span", piece: Piece) -> "Token | None":
    """A word that stayed, and that needed the cue as its complement or as its head."""
    filling = piece.filling(span)
    for token in span:
        head = token.head
        is_outside = not span.start <= head.i < span.end
        twin = piece.twin(head) if is_outside and not any(map(is_content, filling)) else None
        if token.i < head.i and any(form(new) == "it" for new in filling):
            continue  # "today was her birthday" -> "it was her birthday"
        if twin is not None and any(map(piece.held_cue, head.lefts)) and _has_new_subject(twin):
            return None  # "it was her first time on a boat" -> "she was on a boat"
        if twin is not None and _needs(head, token, cue, piece) and not _is_completed(twin, piece):
            return head
    if not filling and (link := _idle_conjunction(span, piece)) is not None:
        return link
    if filling or piece.is_reordered or any(token.pos_ in ("VERB", "AUX", "CCONJ") for token in piece.added):
        return None
    if span.root.pos_ == "VERB" and any(_shares_subject(verb, piece) for verb in span.root.conjuncts):
        return None
    if any(form(token) == "of" and word_at(token, -1) == "because" for token in piece.added):
        return None  # "because the bus was late" -> "because of the bus"
    for token in span:
        for dependent in token.children:
            adjoins = dependent.right_edge.i + 1 == span.start or dependent.left_edge.i == span.end
            hangs = dependent.dep_ in ("pobj", "pcomp", "prep", "det", "advcl", "dobj", "xcomp", *SUBJECTS)
            if (
                (adjoins or dependent.dep_ in SUBJECTS)
                and hangs
                and piece.twin(dependent) is not None
                and cue.plain != ""
            ):
                return dependent
    return None


def _has_new_subject(verb: "Token") -> bool:
    return word_at(verb, -1) not in ("", "it") and word_at(verb, 1).isalpha()


def _shares_subject(verb: "Token", piece: Piece) -> bool:
    """Whether it stayed as the subject's verb, as in "the van slowed and passed" -> "the van passed"."""
    twin = piece.twin(verb)
    return twin is not None and child(verb, *SUBJECTS) is None and word_at(twin, -1) not in ("and", "but")


def _idle_conjunction(span: "Span", piece: Piece) -> "Token | None":
    """The "and" of "slowly and carefully", where only one of the two is left."""
    others = [token for token in span.root.conjuncts if piece.twin(token) is not None]
    if len(others) != 1 or span.root.pos_ not in ("ADV", "ADJ") or others[0].pos_ != span.root.pos_:
        return None
    link = neighbour(span[-1], 1) if others[0].i > span.start else neighbour(span[0], -1)
    is_idle = link is not None and link.dep_ == "cc" and piece.twin(link) is not None
    return link if is_idle and len(span.root.conjuncts) == 1 else None


def _remnant(cue: Cue, span: "Span", piece: Piece) -> str:
    """Small words of the cue that stayed when the rest went, as the "for" of "for ten minutes"."""
    filling = piece.filling(span)
    is_part = {form(token) for token in filling} <= {form(token) for token in span}
    holds_more = cue.plain is None and any(
        piece.twin(_past_lost_of(dependent, piece)) is not None
        for token in span
        for dependent in token.rights
    )
    opens_clause = form(span[-1]) in ("as", "when", "that") or span[-1].dep_ == "mark"
    if not is_part or holds_more or opens_clause or all(form(token) in ARTICLES for token in filling):
        return ""
    return " ".join(token.text for token in filling)


def _past_lost_of(token: "Token", piece: Piece) -> "Token":
    """In "on the last day of the trip" -> "on the trip", the preposition holds what "of" held."""
    held = child(token, "pobj") if form(token) == "of" and piece.twin(token) is None else None
    return token if held is None else held


def _needs(head: "Token", part: "Token", cue: Cue, piece: Piece) -> bool:
    if any(piece.twin(other) is not None for other in part.conjuncts):  # "slow and dull"
        return False
    if cue.plain == "" and any(is_content(t) and piece.twin(t) is not None for t in part.subtree):
        return False  # "a bit of a bore"
    if part.dep_ in SUBJECTS:
        return cue.plain is None
    if any(form(t) in WEATHER and piece.twin(t) is not None for t in part.lefts) and part.dep_ == "attr":
        return any(form(t) in ARTICLES and piece.twin(t) is not None for t in part.lefts)  # "it was cold"
    if lemma(head) == "look" and form(part) == "for" and cue.category == "temporal.duration":
        return False  # "we looked for days"
    if part.dep_ == "pobj":
        return child(piece.twin(head) or head, "pobj", "pcomp") is None and not piece.is_particle(head)
    if head.pos_ not in ("VERB", "AUX") or part.i < head.i:
        return False
    if child(head, "auxpass") is not None and cue.plain == "" and lemma(head) in ("need", "require", "use"):
        return False  # "was not needed today"
    others = [
        d for d in head.rights if is_word(d) and d.i not in piece.cue_at and d.dep_ not in ("cc", "conj")
    ]
    if lemma(head) in _HOLD_A_TIME and (cue.category == "temporal.duration" or part.dep_ == "dobj"):
        objects = [d for d in others if d.dep_ in ("dobj", "prt")]
        return not objects or (part.dep_ != "prep" and all(d.pos_ in ("PRON", "PROPN") for d in objects))
    if part.dep_ in ("acomp", "attr", "oprd"):
        return not any(d.dep_ in ("acomp", "attr") for d in others)
    if part.dep_ == "dobj" and cue.category not in (
        "temporal.duration",
        "temporal.point",
        "temporal.frequency",
    ):
        return cue.plain is None
    is_elliptical = lemma(head) in ("be", "have") and cue.plain == "" and cue.category != "temporal.point"
    is_existential = child(head, "expl") is not None
    return (
        lemma(head) in _NEED_MORE
        and not is_elliptical
        and not is_existential
        and all(d.dep_ == "neg" or (d.dep_ == "advcl" and child(d, "mark") is not None) for d in others)
    )


def _is_completed(verb: "Token", piece: Piece) -> bool:
    """Whether a new word, such as the "place" of "took place", or a moved one follows it."""
    following = neighbour(verb, 1)
    if child(verb, "expl") is not None and child(verb, "attr") is not None:  # "there was a queue"
        return True
    if following is None or not is_content(following):
        return False
    source, old = piece.source(following), piece.source(verb)
    if source is None or old is None:
        return source is None
    # In "was long, but it was funny" -> "was funny", either "was" may be the one that stayed.
    return source.i < old.i or (form(source.head) == form(old) and piece.twin(source.head) is None)


def _was_the_impression(cue: Cue, span: "Span", piece: Piece) -> bool:
    """ "He felt that he was falling slowly" is about the speed. "He felt that he was falling" is not."""
    verb = span.root.head
    if span[-1].dep_ == "mark":  # the parser hangs such a clause on "seemed" or on the verb that follows it
        verb = governing_verb(span[-1])
        verb = child(verb, "xcomp") or verb
    if verb.pos_ != "VERB" or verb.dep_ not in ("xcomp", "ccomp", "advcl", "acl"):
        return False
    is_simultaneous = any(form(token) in ("same", "simultaneously") for token in span)
    # "To Kim, it seemed to start after the flash" tells of an order; "Kim seemed to relax after it" does not.
    is_a_felt_order = cue.category == "temporal.order" and any(form(t) == "to" for t in verb.head.lefts)
    if not (is_simultaneous or is_a_felt_order or cue.category in ("temporal.speed", "temporal.duration")):
        return False
    is_compared = verb.dep_ != "advcl" or any(form(t) in ("like", "if", "though") for t in verb.lefts)
    still_seems = any(lemma(token) in _IMPRESSIONS for token in piece.new_words)
    return is_compared and lemma(verb.head) in _IMPRESSIONS and still_seems


def _only_repeats(cue: Cue, span: "Span", piece: Piece) -> bool:
    """What is left of "She rang the bell and rang it again", or of "He ate the soup that he always ate"."""
    verb = span.root.head
    may_repeat = verb.dep_ == "relcl" or (verb.dep_ == "conj" and not child(verb, *SUBJECTS))
    if cue.category != "temporal.frequency" or span.text.lower() == "never" or not may_repeat:
        return False
    said_before = any(lemma(token) == lemma(verb) for token in piece.old[span.sent.start : verb.i])
    twin = piece.twin(verb)
    return said_before and twin is not None and not any(map(is_content, piece.new[twin.i + 1 :]))


def _was_only_cut(cue: Cue, span: "Span", piece: Piece) -> bool:
    """ "She did not tell him right away" can't become "She did not tell him"."""
    if cue.plain is not None or piece.added or piece.lost or piece.is_reordered:
        return False
    is_untouched = all(form(old) == form(new) for old, new in piece.kept)
    return is_untouched and carries_truth(span, cue.category, piece.cue_at)


def _strands_only(cue: Cue, span: "Span", piece: Piece) -> bool:
    """ "I only saw it once" can't become "I only saw it"."""
    if cue.category not in ("temporal.duration", "temporal.frequency") and form(span[0]) != "once":
        return False
    verb = next((token for token in span.root.ancestors if token.pos_ in ("VERB", "AUX")), None)
    limits = [] if verb is None else [token for token in verb.lefts if form(token) == "only"]
    return any(token.i < span.start and piece.twin(token) is not None for token in limits)


def _is_split(piece: Piece) -> bool:
    return sum(map(piece.rewrite.count, ".;:")) > sum(map(piece.original.count, ".;:"))


def _leaves_run_on(span: "Span", piece: Piece) -> bool:
    if _is_split(piece) or any(not is_content(token) and token.pos_ != "PRON" for token in piece.added):
        return False
    if any(t.dep_ == "mark" and t.head.dep_ == "advcl" and t.head.i >= span.end for t in span):
        clause = span[-1].head
        twin = piece.twin(clause)
        has_subject = any(t.dep_ in SUBJECTS and piece.twin(t) is not None for t in clause.children)
        return (
            twin is not None
            and piece.twin(clause.head) is not None
            and not piece.filling(span)
            and (has_subject or word_at(twin, -1) == ",")
        )
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if form(span[0]) != "then" or before is None or after is None or span[0].is_sent_start:
        return False
    joins = (before.text == "," or is_content(before)) and before.dep_ not in SUBJECTS
    is_second_event = span[0].head.pos_ == "VERB" and span[0].head.i > span.start
    has_first_event = any(t.pos_ == "VERB" for t in piece.old[span.sent.start : span.start])
    is_main = not any(token.dep_ == "advcl" for token in span[0].head.lefts)  # "if it rains, then we stay"
    is_list = any(t.dep_ == "cc" for t in span[0].head.children)
    return joins and is_second_event and has_first_event and is_main and not is_list


def _leaves_result_clause(span: "Span", piece: Piece) -> bool:
    """ "So sleepy that she dozed" can't become "sleepy that she dozed"."""
    degree = next((t for t in span if form(t) in ("so", "such") and piece.twin(t) is None), None)
    opener = None if degree is None else _clause_opener(degree)
    twin = None if opener is None else piece.twin(opener)
    before = None if twin is None else neighbour(twin, -1)
    if degree is None or opener is None:
        return False
    is_unlinked = not piece.added and not piece.is_reordered and not _is_split(piece)
    if not (is_unlinked if twin is None else before is not None and is_content(before)):
        return False
    if form(degree) == "such":
        return True
    # "Glad that you came" gives no result, nor does a feeling about what someone else did.
    graded = degree.head
    feeler, doer = subject_of(graded.head), subject_of(opener.head)
    is_about_another = feeler is not None and doer is not None and _is_another(doer, feeler)
    is_a_fact = child(opener.head, "attr") is not None or (
        opener.head.tag_ == "VBN" and any(lemma(left) == "have" for left in opener.head.lefts)
    )
    gives_reason = form(graded) in _FEELINGS and (is_about_another or is_a_fact)
    return not (form(graded) in _TAKE_A_CLAUSE or gives_reason)


def _is_another(doer: "Token", feeler: "Token") -> bool:
    may_name_again = form(doer) in ("he", "she") and form(feeler) not in PERSONS
    return form(doer) != form(feeler) and not may_name_again


def _clause_opener(degree: "Token") -> "Token | None":
    """The "that" which follows "so tired", or the subject where "that" is left out."""
    is_an_amount = form(degree.head) in ("much", "many") and degree.head.dep_ == "amod"
    graded = degree.head.head if is_an_amount else degree.head
    for token in degree.doc[degree.i + 2 : min(degree.i + 9, degree.sent.end)]:
        if token.is_punct and token.text != "-":
            break
        follows_directly = token.dep_ in SUBJECTS and token.pos_ == "PRON" and token.i == graded.i + 1
        # The parser takes the "that" of "so tired at work that she dozed" for a relative pronoun.
        is_that = form(token) == "that" and (token.dep_ == "mark" or word_at(token, 1) in PERSONS)
        if is_that or (follows_directly and (is_an_amount or token.head.dep_ != "relcl")):
            return token
    return None

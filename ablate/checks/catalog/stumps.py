"""No cue was simply cut out of a sentence that was built around it, as in "It took." or "The wait was."."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, is_content, is_word, lemma
from ablate.checks.vocabulary import word_set
from ablate.cues.cue import Cue
from ablate.cues.syntax import SUBJECTS, child, neighbour, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_HOLD_A_TIME = word_set("take spend last waste")
_NEED_MORE = _HOLD_A_TIME | word_set(
    "be become seem get have need require give make use cost allow look sound feel"
)
_TAKE_A_CLAUSE = word_set("glad sorry sure certain thankful grateful aware convinced obvious clear important")
_FEELINGS = word_set(
    """happy sad afraid scared worried angry mad upset excited proud surprised shocked pleased relieved
    disappointed embarrassed annoyed"""
)


class Stumps(PieceCheck):
    success = "no stump is left where a cue was"

    def faults(self, piece: Piece) -> Iterator[str]:
        for cue, span in piece.removed.items():
            if _leaves_result_clause(span, piece):
                yield f"without '{cue.text}', the clause that gave its result needs a link such as 'and'"
            if any(piece.twin(token) is not None for token in span) or cue in piece.plain_at.values():
                continue
            if (holder := _bereft(cue, span, piece)) is not None:
                yield f"'{holder.text}' is left incomplete without '{cue.text}': reword the sentence"
            elif _leaves_run_on(span, piece):
                yield f"without '{cue.text}', two clauses run together: join them with 'and', 'as' or 'when'"


def _bereft(cue: Cue, span: "Span", piece: Piece) -> "Token | None":
    """A word that stayed, and that needed the cue as its complement or as its head."""
    filling = piece.filling(span)
    for token in span:
        head = token.head
        is_outside = not span.start <= head.i < span.end
        if is_outside and (twin := piece.twin(head)) is not None and _needs(head, token, cue, piece):
            if not any(map(is_content, filling)) and not _is_completed(twin, piece):
                return head
    if filling or piece.is_reordered or any(token.pos_ in ("VERB", "AUX", "CCONJ") for token in piece.added):
        return None
    for token in span:
        for dependent in token.children:
            adjoins = dependent.right_edge.i + 1 == span.start or dependent.left_edge.i == span.end
            hangs = dependent.dep_ in ("pobj", "pcomp", "prep", "det", "advcl", "dobj", "xcomp", *SUBJECTS)
            if adjoins and hangs and piece.twin(dependent) is not None and cue.plain != "":
                return dependent
    return None


def _needs(head: "Token", part: "Token", cue: Cue, piece: Piece) -> bool:
    if any(piece.twin(other) is not None for other in part.conjuncts):  # "slow and dull"
        return False
    if part.dep_ in (*SUBJECTS, "pobj"):
        return part.dep_ != "pobj" or child(piece.twin(head) or head, "pobj", "pcomp") is None
    if head.pos_ not in ("VERB", "AUX") or part.i < head.i:
        return False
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
    if following is None or not is_content(following):
        return False
    source, old = piece.source(following), piece.source(verb)
    return source is None or (old is not None and source.i < old.i)


def _leaves_run_on(span: "Span", piece: Piece) -> bool:
    marks = sum(t.text in ".;" for t in piece.new) - sum(t.text in ".;" for t in piece.old)
    if marks > 0 or any(not is_content(token) and token.pos_ != "PRON" for token in piece.added):
        return False
    if any(t.dep_ == "mark" and t.head.dep_ == "advcl" and t.head.i >= span.end for t in span):
        clause = span[-1].head
        return (
            piece.twin(clause) is not None
            and not piece.filling(span)
            and child(clause, *SUBJECTS) is not None
        )
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if form(span[0]) != "then" or before is None or after is None or span[0].is_sent_start:
        return False
    joins = (before.text == "," or is_content(before)) and before.dep_ not in SUBJECTS
    is_second_event = span[0].head.pos_ == "VERB" and span[0].head.i > span.start
    has_first_event = any(t.pos_ == "VERB" for t in piece.old[span.sent.start : span.start])
    is_main = child(span[0].head, "advcl") is None or child(span[0].head, "advcl").i > span.start
    is_list = any(t.dep_ == "cc" for t in span[0].head.children)
    return joins and is_second_event and has_first_event and is_main and not is_list


def _leaves_result_clause(span: "Span", piece: Piece) -> bool:
    """ "So sleepy that she put the milk away" can't become "sleepy that she put the milk away"."""
    degree = next((token for token in span if form(token) in ("so", "such")), None)
    if degree is None or piece.twin(degree) is not None:
        return False
    graded = degree.head
    for token in piece.old[degree.i + 2 : min(degree.i + 9, degree.sent.end)]:
        opens_clause = token.dep_ == "mark" and form(token) == "that"
        opens_clause |= token.dep_ in SUBJECTS and token.pos_ == "PRON" and token.i == graded.i + 1
        if token.is_punct and token.text != "-":
            return False
        if not opens_clause:
            continue
        twin, before = (
            piece.twin(token),
            None if piece.twin(token) is None else neighbour(piece.twin(token), -1),
        )
        if twin is None or before is None or not is_content(before):
            return False
        subjects = (subject_of(token.head), subject_of(graded.head))
        is_about_another = None not in subjects and len({form(s) for s in subjects if s is not None}) == 2
        is_same = (
            subjects[0] is not None and subjects[0].pos_ == "PRON" and form(subjects[0]) in ("he", "she")
        )
        states_feeling = form(graded) in _FEELINGS and is_about_another and not is_same
        return (
            not (form(graded) in _TAKE_A_CLAUSE or states_feeling)
            and token.head.dep_ != "relcl"
            or form(degree) == "such"
        )
    return False

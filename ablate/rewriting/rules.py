"""Rewrites without a model: surely right where that is possible, and otherwise as guesses to be verified."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

lazy from spacy.tokens import Doc, Span, Token

from ablate.cues.cue import Cue
from ablate.cues.english import Context, Place, english, is_in
from ablate.cues.syntax import lemma
from ablate.text.edits import Edit, apply_edits, words
from ablate.text.inflect import inflect
from ablate.text.mending import delete, substitute
from ablate.text.parser import Parser

_MOST_CUES = 100  # each change reads the whole sentence, so a longer run-on is left as it is
_MOST_CUES_GUESSED = 4
_MOST_GUESSES = 4
_NEAR = 2  # words


def rewrite_by_rule(sentence: str, cues: Sequence[Cue], parser: Parser) -> str:
    """`sentence` without the cues that can safely go. The others stay."""
    if not 0 < len(cues) <= _MOST_CUES:
        return sentence
    doc = parser.parse([sentence])[0]
    safe, left = _safe_changes(cues, doc)
    # A word may be a cue only beside another ("one guest after another"), and must still be found.
    for cue in left:
        between = (sentence[min(change.end, cue.end) : max(change.start, cue.start)] for change in safe)
        safe = [change for change, text in zip(safe, between, strict=True) if len(words(text)) > _NEAR]
    return _changed(sentence, safe)


def guesses(sentence: str, cues: Sequence[Cue], parser: Parser, hints: Mapping[str, str]) -> list[str]:
    """Bolder rewrites, the likeliest first, for a sentence in which `rewrite_by_rule` leaves a cue."""
    if not 0 < len(cues) <= _MOST_CUES:
        return []
    doc = parser.parse([sentence])[0]
    safe, left = _safe_changes(cues, doc)
    if not 0 < len(left) <= _MOST_CUES_GUESSED:
        return []
    in_cue = {token.i for cue in cues for token in doc.char_span(cue.start, cue.end) or ()}
    options = [list(enumerate(_bold_changes(cue, doc, hints, in_cue))) for cue in left]
    ranked = sorted(product(*options), key=lambda chosen: sum(rank for rank, _ in chosen))
    texts: dict[str, None] = {}
    for chosen in ranked:
        if (text := _changed(sentence, [*safe, *(change for _, change in chosen)])) != sentence:
            texts[text] = None
        if len(texts) == _MOST_GUESSES:
            break
    return list(texts)


def _safe_changes(cues: Sequence[Cue], doc: Doc) -> tuple[list[Edit], list[Cue]]:
    """The changes that are surely right, and the cues that have none."""
    plain = {cue: Edit(cue.start, cue.end, cue.plain) for cue in cues if cue.plain is not None}
    changes = {cue: plain.get(cue) or _reworded(cue, doc, english().rewordings) for cue in cues}
    return list(filter(None, changes.values())), [cue for cue in cues if not changes[cue]]


def _reworded(cue: Cue, doc: Doc, rewordings: Sequence[Context]) -> Edit | None:
    if cue.keep_meaning or (span := doc.char_span(cue.start, cue.end)) is None:
        return None
    place = Place(span)
    for rewording in rewordings:
        if found := place.match(rewording):
            following = [_Inflectable(token) for token in found if token.i >= span.end and not token.is_space]
            return Edit(found.start_char, found.end_char, rewording.write.format(None, *following))
    return None


class _Inflectable:
    def __init__(self, token: Token) -> None:
        self.token = token

    def __format__(self, tag: str) -> str:
        return inflect(lemma(self.token), tag) if tag else self.token.text


def _bold_changes(cue: Cue, doc: Doc, hints: Mapping[str, str], in_cue: set[int]) -> Iterator[Edit]:
    if cue.suggestion:
        yield Edit(cue.start, cue.end, cue.suggestion)
    if reworded := _reworded(cue, doc, english().guessed_rewordings):
        yield reworded
    elif hint := hints.get(cue.text.casefold()):
        yield Edit(cue.start, cue.end, hint)
    if cue.suggestion == "" and (span := doc.char_span(cue.start, cue.end)) is not None:
        for phrase in _phrases_around(span, in_cue):
            if not Place(phrase, {*in_cue, *range(phrase.start, phrase.end)}).is_any(english().leaves_a_gap):
                yield Edit(phrase.start_char, phrase.end_char, "")
                break


def _phrases_around(cue: Span, in_cue: set[int]) -> Iterator[Span]:
    """The cue, and then ever wider phrases that add only function words to it."""
    doc, root = cue.doc, cue.root
    yield cue
    if cue.end < len(doc) and doc[cue.end].dep_ == "cc" and root.dep_ in ("amod", "acomp", "advmod"):
        yield doc[cue.start : cue.end + 1]
    for head in (root, *root.ancestors):
        start, end = min(head.left_edge.i, cue.start), max(head.right_edge.i + 1, cue.end)
        start -= head.dep_ == "conj" and doc[start - 1].dep_ == "cc"
        solid = [token for token in doc[start:end] if not token.is_punct]
        added = (token for token in solid if token.i not in in_cue)
        if not solid or not all(token.is_stop and not is_in(token, "@denial|NUM|TO") for token in added):
            break
        if is_in(head, "@adjunct"):
            yield doc[solid[0].i : solid[-1].i + 1]


def _changed(sentence: str, changes: Sequence[Edit]) -> str:
    """Makes the changes and mends the text around them. Of two that overlap, the first or wider is made."""
    apart: list[Edit] = []
    for change in sorted(changes, key=lambda change: (change.start, -change.end)):
        if not apart or change.start >= apart[-1].end:
            apart.append(change)
    text, deletions = sentence, [(change.start, change.end) for change in apart if not change.text]
    untouched = len(sentence)
    for change in reversed(apart):
        if change.text and change.end <= untouched:
            edits = substitute(text, change.start, change.end, change.text)
            text = apply_edits(text, edits)
            untouched = min((edit.start for edit in edits), default=untouched)
            for edit in reversed(edits):
                deletions = _moved(deletions, edit)
    text = apply_edits(text, delete(text, deletions))
    return text if words(text) else sentence


def _moved(spans: Sequence[tuple[int, int]], edit: Edit) -> list[tuple[int, int]]:
    """Where the spans stand after the edit, but for those that it changed."""
    before = [span for span in spans if span[1] <= edit.start]
    return before + [(start + edit.growth, end + edit.growth) for start, end in spans if start >= edit.end]

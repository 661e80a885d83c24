"""Rewrites without a model: surely right where that is possible, and otherwise as guesses to be verified."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from ablate.cues.cue import Cue
from ablate.cues.english import Place, english, is_in
from ablate.cues.syntax import lemma
from ablate.text.edits import Edit, apply_edits, words
from ablate.text.inflect import inflect
from ablate.text.mending import delete, substitute
from ablate.text.parser import Parser

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_MOST_CUES = 100  # each change reads the whole sentence, so a longer run-on is left as it is
_MOST_CUES_GUESSED = 4
_MOST_GUESSES = 4


def rewrite_by_rule(sentence: str, cues: Sequence[Cue], parser: Parser) -> str:
    """`sentence` without the cues that can safely go. The others stay."""
    if not 0 < len(cues) <= _MOST_CUES:
        return sentence
    doc = parser.parse([sentence])[0]
    return _changed(sentence, [change for cue in cues if (change := _safe_change(cue, doc))])


def guesses(sentence: str, cues: Sequence[Cue], parser: Parser, hints: Mapping[str, str]) -> list[str]:
    """Bolder rewrites, the likeliest first, for a sentence in which `rewrite_by_rule` leaves a cue."""
    if not 0 < len(cues) <= _MOST_CUES:
        return []
    doc = parser.parse([sentence])[0]
    changes = {cue: _safe_change(cue, doc) for cue in cues}
    safe = [change for change in changes.values() if change]
    left = [cue for cue, change in changes.items() if not change]
    if not 0 < len(left) <= _MOST_CUES_GUESSED:
        return []
    in_cue = {token.i for cue in cues for token in _span(cue, doc) or ()}
    options = [list(enumerate(_bold_changes(cue, doc, hints, in_cue))) for cue in left]
    ranked = sorted(product(*options), key=lambda chosen: sum(rank for rank, _ in chosen))
    texts: dict[str, None] = {}
    for chosen in ranked:
        if len(texts) < _MOST_GUESSES and (text := _changed(sentence, [*safe, *(c for _, c in chosen)])) != sentence:
            texts[text] = None
    return list(texts)


def _span(cue: Cue, doc: "Doc") -> "Span | None":
    return doc.char_span(cue.start, cue.end)


def _safe_change(cue: Cue, doc: "Doc") -> Edit | None:
    if cue.plain is not None:
        return Edit(cue.start, cue.end, cue.plain)
    if cue.keep_meaning or (span := _span(cue, doc)) is None:
        return None
    place = Place(span, range(span.start, span.end))
    for rewording in english().rewordings:
        if found := place.match(rewording):
            following = [_Inflectable(token) for token in found if token.i >= span.end]
            return Edit(found.start_char, found.end_char, rewording.write.format(None, *following))
    return None


@dataclass(frozen=True)
class _Inflectable:
    token: "Token"

    def __format__(self, tag: str) -> str:
        return inflect(lemma(self.token), tag) if tag else self.token.text


def _bold_changes(cue: Cue, doc: "Doc", hints: Mapping[str, str], in_cue: set[int]) -> Iterator[Edit]:
    for form in dict.fromkeys(filter(None, (cue.suggestion, hints.get(cue.text.casefold())))):
        yield Edit(cue.start, cue.end, form)
    if cue.suggestion == "" and (span := _span(cue, doc)) is not None:
        for phrase in _phrases_around(span, in_cue):
            yield Edit(phrase.start_char, phrase.end_char, "")


def _phrases_around(cue: "Span", in_cue: set[int]) -> list["Span"]:
    """The cue within each phrase that adds only function words to it, the widest first."""
    doc, phrases = cue.doc, [cue]
    for head in (cue.root, *cue.root.ancestors):
        start, end = min(head.left_edge.i, cue.start), max(head.right_edge.i + 1, cue.end)
        start -= head.dep_ == "conj" and doc[start - 1].dep_ == "cc"
        added = [token for token in doc[start:end] if token.i not in in_cue and not token.is_punct]
        if not all(token.is_stop and not is_in(token, "@denial|NUM") for token in added):
            break
        if added and is_in(head, "@adjunct"):
            solid = [token.i for token in doc[start:end] if not token.is_punct]
            phrases.insert(0, doc[solid[0] : solid[-1] + 1])
    return phrases


def _changed(sentence: str, changes: Sequence[Edit]) -> str:
    """Makes the changes and mends the text around them. A change inside an earlier or wider one is dropped."""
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
    shift = len(edit.text) - (edit.end - edit.start)
    before = [span for span in spans if span[1] <= edit.start]
    return before + [(start + shift, end + shift) for start, end in spans if start >= edit.end]

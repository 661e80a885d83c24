"""Finds titles, names and words that are only mentioned, none of which is a cue."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

lazy from spacy.tokens import Doc, Token

from ablate.text.edits import Span, merged
from ablate.text.inflect import WORDS

_NAME_ENTITIES = ("PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW")
_QUOTATION = re.compile(r"(?<!\w)([\"'])(?=[\w.])((?:(?!\1)[^\t]|(?<=\w)'(?=\w)){1,200}+)(?<!\s)\1(?!\w)")
_LONGEST_MENTION = 6  # words


def named_spans(doc: Doc) -> list[Span]:
    """Offsets in the text, in order and apart."""
    spans = list(_mentions(doc))
    for sentence in doc.sents:
        tokens = [token for token in sentence if not token.is_space]
        # In a heading, alone or before a colon, capitals say nothing.
        heading = list(takewhile(lambda token: token.text != ":", tokens))
        for run in _capitalised_runs(tokens[len(heading) :] if _is_title_case(heading) else tokens):
            spans += _name_in(run)
    return merged(spans)


def _mentions(doc: Doc) -> Iterator[Span]:
    """Short quotations, unless someone is speaking."""
    for found in _QUOTATION.finditer(doc.text):
        quoted = doc.char_span(*found.span(2), alignment_mode="expand")
        words = [token for token in quoted or () if not token.is_space and not token.is_punct]
        if not quoted or not words:
            continue
        before = _previous(doc[max(quoted.start - 1, 0)])
        is_set_off = before is None or before.text in ",:.!?"
        is_closed = found[2][-1] in ",.!?" or found.string[found.end() : found.end() + 1] in ",.\t\n"
        is_sentence = found[2][0].isupper() and found[2][-1] in ".!?" and len(words) > 1
        has_subject = any(w.dep_.startswith("nsubj") and quoted.start <= w.head.i < quoted.end for w in words)
        is_speech = (is_set_off and is_closed) or is_sentence or has_subject
        if (len(words) > 1 and _is_title_case(words)) or (len(words) <= _LONGEST_MENTION and not is_speech):
            yield found.span(2)


def _is_title_case(tokens: Sequence[Token]) -> bool:
    words = [token for token in tokens if token.is_alpha and token.lower_ not in WORDS["minor"]]
    return all(not word.is_lower or _is_hyphenated(word) for word in words)


def _is_hyphenated(token: Token) -> bool:
    return token.i > 0 and token.nbor(-1).text == "-" and not token.nbor(-1).whitespace_


def _is_capitalised(token: Token) -> bool:
    """Shouting is not, nor is "I"."""
    return token.text[0].isupper() and not token.is_upper


def _capitalised_runs(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Capitalised words with at most minor words between them, as in "Gone with the Wind"."""
    run: list[Token] = []
    for token in tokens:
        if _is_capitalised(token):
            run.append(token)
        elif run and token.lower_ not in WORDS["minor"] and token.text != "-":
            yield run
            run = []
    if run:
        yield run


def _name_in(run: Sequence[Token]) -> list[Span]:
    # A word may owe its capital to the calendar or to its place. It then needs to be part of a name.
    telling = {token.i for token in run if not _is_calendar_word(token) and not _opens_sentence(token)}
    nouns = ("PROPN", "NOUN") if len(run) > 1 else ("PROPN",)
    if not any(t.i in telling and (t.pos_ in nouns or t.ent_type_ in _NAME_ENTITIES) for t in run):
        telling = set()
    named = {token.i for token in run if token.i in telling or _is_part_of_name(token, telling)}
    # A word's span takes in the first letter of the next, so that merging joins them.
    doc = run[0].doc
    return [(doc[i].idx, doc[i + 1].idx + 1 if i + 1 in named else doc[i].idx + len(doc[i])) for i in named]


def _is_part_of_name(token: Token, telling: set[int]) -> bool:
    beside = [token.doc[i] for i in (token.i - 1, token.i + 1) if i in telling]
    if _is_calendar_word(token):
        is_person = token.lower_ in WORDS["given_names"] and (token.ent_type_ == "PERSON" or _is_agent(token))
        if _opens_sentence(token) and token.ent_type_ == "DATE" and not any(w.ent_type_ for w in beside):
            return False  # "Yesterday Anjali left"
        return is_person or any(token.head.i in telling or word.head == token for word in beside)
    if token.ent_type_ == "PERSON":
        return token.pos_ == "PROPN"
    # "Amazing Grace" and "Very Large Array", against "Only John" and "Yesterday Mary".
    modifies = token.head.i in telling and (token.pos_ != "ADV" or token.head.pos_ != "PROPN")
    return bool(beside) and (token.ent_type_ in _NAME_ENTITIES or modifies)


def _is_agent(token: Token) -> bool:
    """ "was written by April", against "was finished by April" and "will be written by April"."""
    verb = token.head.head
    is_deadline = verb.lemma_ in WORDS["finishing"] or any(word.tag_ in ("MD", "TO") for word in verb.lefts)
    return token.head.dep_ == "agent" and not is_deadline and not any(w.like_num for w in token.children)


def _is_calendar_word(token: Token) -> bool:
    return token.lower_.rstrip(".") in WORDS["calendar"]


def _opens_sentence(token: Token) -> bool:
    before = _previous(token)
    return before is None or not (before.text[-1].isalnum() or before.text in ",&")


def _previous(token: Token) -> Token | None:
    """The token before this one in its sentence, white space aside."""
    while token.i and not token.is_sent_start:
        token = token.nbor(-1)
        if not token.is_space:
            return token
    return None

"""Looks a word up in the table of synonyms, in the use that it has in its sentence."""

from functools import cache
from pathlib import Path

lazy from spacy.tokens import Span, Token

from ablate.batching import grouped
from ablate.cues.english import english, is_in
from ablate.cues.syntax import child, described, lemma, subject_of
from ablate.schema import read_toml
from ablate.text.inflect import inflect

# With one of these a verb is often another word: "fall out", "stop to ask".
_COMPLEMENTS = ("prt", "xcomp", "ccomp", "dative", "oprd")


@cache
def _table() -> dict[tuple[str, str], list[tuple[list[str], list[str], str]]]:
    """By section and lemma: the words that follow, the partners and the synonym, longest phrase first."""
    rows = []
    for section, entries in read_toml(Path(__file__).with_suffix(".toml")).items():
        for key, synonym in entries.items():
            phrase, _, partners = key.partition(":")
            head, *following = phrase.split()
            rows.append(((section, head), (following, partners.split(), synonym)))
    return {key: sorted(own, key=lambda entry: -len(entry[0])) for key, own in grouped(rows).items()}


def synonym_at(token: Token) -> tuple[Span, str] | None:
    """The word or phrase that starts at `token`, and its synonym in the same form."""
    is_hyphenated = any(word.text == "-" for word in token.doc[max(token.i - 1, 0) : token.i + 2])
    if is_hyphenated or not (token.is_lower or token.is_sent_start):
        return None
    partner = described(token) if token.pos_ == "ADJ" else child(token, "dobj", "pobj")
    for section in _sections(token):
        for following, partners, synonym in _table().get((section, lemma(token)), ()):
            span = token.doc[token.i : token.i + 1 + len(following)]
            fits = not partners or (partner is not None and lemma(partner) in partners)
            is_new = all(lemma(word) != synonym for word in token.sent)  # not "drops dropped"
            if fits and is_new and [word.lower_ for word in span[1:]] == following and _is_whole(span):
                return span, _in_form_of(token, synonym)
    return None


def _sections(token: Token) -> list[str]:
    if token.pos_ == "VERB":
        if token.dep_ in ("amod", "compound", "acomp"):
            return []
        if child(token, "dobj"):
            return ["verb", "verb_with_object"]
        is_passive = token.tag_ == "VBN" and not any(lemma(aux) == "have" for aux in token.lefts)
        return [] if is_passive else ["verb", "verb_without_object"]
    if token.pos_ == "NOUN":
        is_set_phrase = token.tag_ == "NN" and token.dep_ == "pobj" and not token.n_lefts  # "paid by phone"
        return [] if is_set_phrase or token.dep_ == "compound" or child(token, "compound") else ["noun"]
    if token.pos_ == "ADJ":
        return ["adjective"] * (token.tag_ == "JJ")
    return ["preposition"] if token.dep_ == "prep" else ["other"]


def _is_whole(span: Span) -> bool:
    """Whether the entry covers all that gives a verb its sense."""
    verb = span[0]
    if verb.pos_ != "VERB":
        return True
    if len(span) > 1:
        return not any(word.dep_ == "prt" and word.i >= span.end for word in verb.rights)
    # The "ill" of "fall ill" is as often tagged an adverb.
    is_qualified = any(
        word.i == verb.i + 1 and word.pos_ in ("ADJ", "ADV") and not word.lower_.endswith("ly")
        for word in verb.rights
    )
    return child(verb, *_COMPLEMENTS) is None and (not is_qualified or is_in(verb, "@takes-adjective"))


def _in_form_of(token: Token, synonym: str) -> str:
    verb, space, rest = synonym.partition(" ")
    if (subject := subject_of(token)) is not None:
        for who, form in english().agreement.get(verb, {}).get(token.tag_, {}).items():
            if any(is_in(word, who) for word in (subject, *subject.conjuncts)):
                return form + space + rest
    return inflect(synonym, token.tag_)

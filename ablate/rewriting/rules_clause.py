"""What the structural rules need to know about a clause, and the small edits that they share."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import AUXILIARIES, child, lemma, subject_of, word_set
from ablate.rewriting.rules_nouns import PEOPLE
from ablate.rewriting.rules_repair import in_case_of
from ablate.text.edits import Edit
from ablate.text.inflect import inflect

if TYPE_CHECKING:
    from spacy.tokens import Token

FINITE = ("VBD", "VBZ", "VBP")
_PERSON_SUFFIXES = ("ist", "ian", "man", "eer")
_ONLY_PEOPLE_DO = word_set("ask decide smile laugh think glance nod sigh thank whisper wonder remember")


def end_of(token: "Token") -> int:
    return token.idx + len(token)


def put(token: "Token", words: str) -> Edit:
    return Edit(token.idx, end_of(token), in_case_of(token.text, words))


def is_animate(token: "Token") -> bool:
    is_name = token.pos_ == "PROPN" and child(token, "det") is None
    has_a_trade = len(token) > 6 and lemma(token).endswith(_PERSON_SUFFIXES)
    verbs = (token.head, *token.head.conjuncts) if token.dep_ == "nsubj" else ()
    acts_as_one = any(lemma(verb) in _ONLY_PEOPLE_DO and subject_of(verb) == token for verb in verbs)
    return is_name or has_a_trade or acts_as_one or token.lower_ in PEOPLE or lemma(token) in PEOPLE


def as_subject(words: str) -> str:
    return {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}.get(words.lower(), words)


def is_plural(subject: "Token") -> bool:
    listed = child(subject, "conj") is not None
    return (
        listed or subject.tag_ in ("NNS", "NNPS") or subject.lower_ in ("we", "they", "you", "these", "those")
    )


def finite_verb(verb: "Token") -> "Token":
    """The word that carries the clause's tense."""
    return child(verb, *AUXILIARIES) or verb


def tense(verb: "Token") -> str | None:
    """The clause's tense as a Penn tag; None for a modal, an imperative or a clause without tense."""
    finite = finite_verb(verb)
    if finite.tag_ == "VBN" and finite == verb and child(verb, "nsubj") is not None:
        return "VBD"  # taggers confuse the two
    return finite.tag_ if finite.tag_ in FINITE else None


def conjugate(base: str, tag: str, subject: "Token | None") -> str:
    if base != "be" or tag not in FINITE:
        return inflect(base, tag)
    plural = subject is not None and is_plural(subject)
    if tag == "VBD":
        return "were" if plural else "was"
    return "am" if subject is not None and subject.lower_ == "i" else "are" if plural else "is"


def retense(verb: "Token", tag: str, subject: "Token | None" = None) -> list[Edit]:
    """Puts the verb, and those coordinated with it in the same form, into another form."""
    verbs = [verb, *(v for v in verb.conjuncts if v.i > verb.i and v.tag_ == verb.tag_ and is_bare(v))]
    return [put(each, conjugate(lemma(each), tag, subject or subject_of(verb))) for each in verbs]


def is_bare(verb: "Token") -> bool:
    return not any(left.dep_ in ("nsubj", "nsubjpass", "aux", "auxpass") for left in verb.lefts)


def phrase_end(head: "Token", without: tuple[str, ...] = ()) -> "Token":
    """The last word of the phrase under `head`, stopping short of dependents in the given roles."""
    last = head
    for dependent in head.rights:
        if dependent.dep_ in without:
            break
        last = dependent.right_edge
    while last.i > head.i and (last.is_space or last.text in ".,;:!?…" or last.text.startswith("..")):
        last = last.nbor(-1)
    return last


def lowered(token: "Token", words: str) -> str:
    """`words`, which begin with `token`, as they are written in mid-sentence."""
    is_name = token.pos_ == "PROPN" or token.ent_type_ == "PERSON"
    keeps_capital = is_name or token.text == "I" or token.text[1:] != token.text[1:].lower()
    return words if keeps_capital else words[:1].lower() + words[1:]

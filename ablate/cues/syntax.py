"""Questions about a parse that finding and removing cues both ask."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WEATHER = word_set("cold hot warm cool chilly mild humid rainy wet sunny windy snowy stormy foggy cloudy")
NOMINATIVES = word_set("i you he she we they it")
SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
AUXILIARIES = ("aux", "auxpass")


def child(token: "Token", *roles: str) -> "Token | None":
    return next((dependent for dependent in token.children if dependent.dep_ in roles), None)


def neighbour(token: "Token", step: int) -> "Token | None":
    """The next or previous token that is not white space."""
    index = token.i + step
    while 0 <= index < len(token.doc):
        if not token.doc[index].is_space:
            return token.doc[index]
        index += step
    return None


def word_at(token: "Token", step: int) -> str:
    found = neighbour(token, step)
    return "" if found is None else found.lower_


def first_conjunct(token: "Token") -> "Token":
    while token.dep_ == "conj":
        token = token.head
    return token


def is_listed(verb: "Token") -> bool:
    """Parsers take the "paid" of "she sat, paid and left" for an adverbial clause."""
    if verb.dep_ not in ("advcl", "dep") or verb.tag_ == "VBG" or verb.head.i > verb.i or verb.n_lefts:
        return False
    return word_at(verb, -1) == "," and verb.head.tag_ == "VBD" and child(verb, "conj") is not None


def subject_of(verb: "Token") -> "Token | None":
    """Its own subject, or the one that it shares with an earlier verb."""
    while (subject := child(verb, *SUBJECTS)) is None and (verb.dep_ in ("conj", "xcomp") or is_listed(verb)):
        verb = verb.head
    # Parsers take some first names for dates.
    names = (t for t in verb.lefts if t.dep_ == "npadvmod" and t.pos_ == "PROPN" and t.ent_type_ == "PERSON")
    return next(names, None) if subject is None else subject


def described(token: "Token") -> "Token":
    """The word that `token` is said of: "rope" both in "a long rope" and in "the rope is long"."""
    if token.pos_ == "VERB" and token.dep_ not in ("amod", "acomp"):
        return subject_of(token) or token
    token = first_conjunct(token)
    if token.dep_ in ("acomp", "attr", "oprd"):
        subject = subject_of(token.head) or token.head
        return token.head.head if token.head.dep_ == "relcl" and subject.tag_ in ("WDT", "WP") else subject
    return token.head


def is_negated(token: "Token") -> bool:
    """Whether a negation stands before `token` and covers it."""
    governor = token
    for _ in range(4):
        for dependent in governor.lefts if governor == token else governor.children:
            denies = dependent.dep_ == "neg" or dependent.lower_ in ("no", "nobody", "nothing", "hardly")
            if denies and dependent.i < token.i and word_at(dependent, 1) != "only":
                return True
        is_clause = governor.pos_ in ("VERB", "AUX") and governor.dep_ not in ("xcomp", "amod", "acomp")
        if is_clause or governor.dep_ == "ROOT":
            break
        governor = governor.head
    return False


def opens_sentence(token: "Token") -> bool:
    before = neighbour(token, -1)
    return before is None or bool(token.is_sent_start) or before.text[-1] in '.!?:"(-—–*'


def lemma(token: "Token") -> str:
    return token.lemma_.lower()

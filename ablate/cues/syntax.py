"""Small questions about a parse."""

lazy from spacy.tokens import Token

_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")


def child(token: Token, *roles: str) -> Token | None:
    return next((dependent for dependent in token.children if dependent.dep_ in roles), None)


def lemma(token: Token) -> str:
    return token.lemma_.lower()


def subject_of(verb: Token) -> Token | None:
    """Its own subject, or the one that it shares with an earlier verb."""
    while (subject := child(verb, *_SUBJECTS)) is None and verb.dep_ in ("conj", "xcomp"):
        verb = verb.head
    return subject


def described(token: Token) -> Token:
    """The word that `token` is said of: "rope" both in "a long rope" and in "the rope is long"."""
    if token.pos_ == "VERB" and token.dep_ not in ("amod", "acomp"):
        return subject_of(token) or token
    while token.dep_ == "conj":
        token = token.head
    if token.dep_ in ("acomp", "attr", "oprd"):
        subject = subject_of(token.head) or token.head
        return token.head.head if token.head.dep_ == "relcl" and subject.tag_ in ("WDT", "WP") else subject
    return token.head

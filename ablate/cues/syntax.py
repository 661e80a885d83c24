"""Questions about a parse that the cue finder, the checks and the rules share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WEATHER = word_set(
    "cold hot warm cool chilly mild humid rainy wet sunny windy snowy stormy foggy cloudy beautiful nice "
    "lovely bright clear gloomy breezy frosty icy crisp dreary misty muggy"
)
NOTICING = word_set("notice see know realize realise spot")
NOMINATIVES = word_set("i you he she we they it")
SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
ATTRIBUTIVE = ("amod", "compound", "nummod", "nmod")
AUXILIARIES = ("aux", "auxpass")
FINITE_OR_MODAL = ("VBD", "VBZ", "VBP", "MD")
_SINGLE_OUT_A_TIME = word_set(
    "fine particular certain given random typical normal ordinary regular average early late earlier later "
    "next last first final same other recent previous following single very long short whole entire full"
)
_ANIMAL_SOUNDS = word_set("bark meow mew purr growl chirp squawk neigh moo hiss howl quack cluck")
_NOT_DONE_BY_PEOPLE = _ANIMAL_SOUNDS | word_set("rain snow leak flood overflow overheat melt bloom hatch")
_ANIMALS = word_set("dog puppy cat kitten bird parrot horse cow duck hen chicken wolf snake it")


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


def qualities_of_a_time(cue: "Span") -> list["Token"]:
    """The "sunny" of "one sunny day", which is content although it stands inside the cue."""
    opening = 2 if cue[0].lower_ in ("on", "in") else 1
    if len(cue) < opening + 2 or cue[opening - 1].lower_ not in ("one", "a", "an", "that"):
        return []
    inside = cue[opening:-1]
    return [t for t in inside if t.pos_ == "ADJ" and t.lower_ not in _SINGLE_OUT_A_TIME and not t.like_num]


def dangles(gerund: "Token", subject: "Token") -> bool:
    """Whether someone other than the subject did it, as in "After barking, the neighbours complained"."""
    if child(subject, "poss") is not None and lemma(subject) not in _ANIMALS:
        return gerund.i < subject.i  # in "After failing, Joe's parents grounded him", it is Joe who failed
    may_be_a_pet = subject.pos_ == "PROPN" or subject.lower_ in ("he", "she") or lemma(subject) in _ANIMALS
    done = lemma(gerund).removesuffix("ing")
    return done in _NOT_DONE_BY_PEOPLE and not (done in _ANIMAL_SOUNDS and may_be_a_pet)


def is_lone_gerund(token: "Token") -> bool:
    """An -ing word that ends its phrase, whatever its tag."""
    is_last = not word_at(token, 1).isalpha()
    return is_last and token.lower_.endswith("ing") and not token.lower_.endswith("thing")

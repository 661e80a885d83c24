"""English inflection, for lexicon entries, plain forms and rewritten verbs."""

import re

# Base, past and participle; the last is left out where it equals the past.
_IRREGULAR_VERBS = """
arise arose arisen, awake awoke awoken, bear bore borne, beat beat beaten, become became become,
begin began begun, bend bent, bet bet, bind bound, bite bit bitten, bleed bled, blow blew blown,
break broke broken, breed bred, bring brought, broadcast broadcast, build built, burst burst, buy bought,
cast cast, catch caught, choose chose chosen, cling clung, come came come, cost cost, creep crept, cut cut,
deal dealt, dig dug, do did done, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown,
forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven, freeze froze frozen,
get got gotten, give gave given, go went gone, grind ground, grow grew grown, hang hung, have had,
hear heard, hide hid hidden, hit hit, hold held, hurt hurt, keep kept, kneel knelt, know knew known,
lay laid, lead led, leave left, lend lent, let let, lie lay lain, light lit, lose lost, make made,
mean meant, meet met, mislead misled, mistake mistook mistaken, overcome overcame overcome,
overhear overheard, oversleep overslept, overtake overtook overtaken, pay paid, put put, quit quit,
read read, rebuild rebuilt, redo redid redone, repay repaid, reread reread, reset reset,
retake retook retaken, rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise rose risen,
run ran run, say said, see saw seen, seek sought, sell sold, send sent, set set, sew sewed sewn,
shake shook shaken, shed shed, shine shone, shoot shot, show showed shown, shrink shrank shrunk,
shut shut, sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid, sling slung, slit slit,
speak spoke spoken, speed sped, spend spent, spin spun, spit spat, split split, spread spread,
spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk,
stride strode stridden, strike struck, string strung, swear swore sworn, sweep swept, swim swam swum,
swing swung, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
thrust thrust, tread trod trodden, undergo underwent undergone, understand understood, undo undid undone,
upset upset, wake woke woken, wear wore worn, weave wove woven, weep wept, win won, wind wound,
withdraw withdrew withdrawn, wring wrung, write wrote written
"""
_PAST_FORMS = {forms[0]: forms[1:] for forms in map(str.split, _IRREGULAR_VERBS.split(","))}
_IRREGULAR_PLURALS = {
    "child": "children",
    "man": "men",
    "woman": "women",
    "person": "people",
    "foot": "feet",
    "tooth": "teeth",
    "mouse": "mice",
    "sheep": "sheep",
    "fish": "fish",
    "leaf": "leaves",
    "wolf": "wolves",
    "loaf": "loaves",
    "potato": "potatoes",
}
_IRREGULAR_DEGREES = {
    **dict.fromkeys(("good", "well"), ("better", "best")),
    **dict.fromkeys(("bad", "badly"), ("worse", "worst")),
}
_STRESSED_ENDS = (
    "admit",
    "emit",
    "mmit",
    "bmit",
    "rmit",
    "egin",
    "ccur",
    "refer",
    "gret",
    "rget",
    "hor",
    "pel",
)
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_VOWEL_SOUND = re.compile(
    r"(?i:hour|honest|hono|heir|8|1[18](?!\d)"
    r"|(?!eu|ewe|onc?e\b|u[^aeiounp][aeiou]|uni(?![mn]|dent)|unani)[aeiou])"
    r"|[FHLMNRSX][A-Z]{0,2}\b"
)

VERB_TAGS = ("VB", "VBZ", "VBG", "VBD", "VBN")


def inflect(phrase: str, tag: str) -> str:
    """`phrase` in the form that a Penn tag names. A verb's first word changes, and a noun's last."""
    if tag == "NNS":
        modifiers, space, noun = phrase.rpartition(" ")
        return modifiers + space + (_IRREGULAR_PLURALS.get(noun) or _with_s(noun))
    verb, space, rest = phrase.partition(" ")
    if tag == "VBZ":
        verb = "has" if verb == "have" else _with_s(verb)
    elif tag == "VBG":
        verb = _with_ing(verb)
    elif tag in ("VBD", "VBN"):
        verb = _PAST_FORMS[verb][0 if tag == "VBD" else -1] if verb in _PAST_FORMS else _with_ed(verb)
    return verb + space + rest


def takes_an(words: str) -> bool:
    """By spelling and its common exceptions: "an hour", "a uniform", "an MRI"."""
    return bool(_VOWEL_SOUND.match(words))


def compare(adjective: str, degree: str) -> str:
    """ "more" or "most" with an adjective, as one word where English has one: "more bad" is "worse"."""
    is_most = degree == "most"
    if adjective in _IRREGULAR_DEGREES:
        return _IRREGULAR_DEGREES[adjective][is_most]
    is_short = re.fullmatch(r"[^aeiou]*[aeiou]+[^aeiou]+[ey]?", adjective) and not adjective.endswith("dly")
    if not is_short or adjective in ("right", "wrong"):
        return f"{degree} {adjective}"
    return _with_ed(adjective)[:-1] + ("st" if is_most else "r")


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(?:[sxz]|[cs]h|[dg]o)$", word) else "s")


def _with_ing(verb: str) -> str:
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    if re.search(r"\w[^eoy]e$", verb):
        return verb[:-1] + "ing"
    return _doubled(verb) + "ing"


def _with_ed(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return verb + "d" if verb.endswith("e") else _doubled(verb) + "ed"


def _doubled(verb: str) -> str:
    if verb.endswith("ic"):
        return verb + "k"
    stressed = _DOUBLES.fullmatch(verb) or verb.endswith(_STRESSED_ENDS) or re.fullmatch(r"un\w+p", verb)
    return verb + verb[-1] if stressed and _DOUBLES.fullmatch(verb[-3:]) else verb

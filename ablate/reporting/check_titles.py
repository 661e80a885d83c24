"""What each check looks for, in plain words. JSON and profiles use the names."""

_TITLES = {
    "passage": "an empty reply or added remarks",
    "protected": "changed protected text",
    "cues": "a cue left in",
    "cues_kept": "a change to cues that should stay",
    "names": "a changed name or number",
    "mended": "a wrong article or capital or comma",
    "polarity": "a changed negation",
    "order": "events out of order",
    "panel": "a fault seen by the small models",
    "verified": "a fault seen by the verifier",
    "gold_answer": "a lost gold answer",
    "pair": "a pair rewritten unevenly",
    "reworded": "too little rewording",
    "metric": "a metric beyond its threshold",
    "entailed": "added or altered meaning",
    "entails_back": "lost meaning",
    "other": "another reason",
    # Only stored runs have these.
    "pronouns": "a changed pronoun",
    "roles": "a change in who did what",
    "grammar": "a new grammar error",
    "stumps": "a sentence broken by the cut",
    "swapped_cues": "a cue swapped for a synonym",
    "nothing_lost": "lost words",
    "nothing_added": "added words",
}


def check_title(name: str) -> str:
    """It reads well after "rejected for" and "checked for". A user's own check goes by its name."""
    return _TITLES.get(name, name)

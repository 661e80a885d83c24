import pytest

from ablate.checks.result import Candidate

# The check, the original, the rewrite, and what the reason names.
WRONG = [
    ("passage", "Ada soon left.", "**Ada left.**", "marks were added"),
    ("passage", "Ada soon left.", "Ada LEFT.", "capitals"),
    ("passage", "Ada soon left.", "Ada left.\nI hope that this helps.", "line break"),
    ("passage", "Will Ada soon leave?", "Ada will leave.", "question"),
    ("passage", "It is *really* good.", "It is *good.", "pair of marks"),
    ("protected", "Very dull.<br />Avoid it.", "Dull. Avoid it.", "<br />"),
    ("protected", "Set `restart: always` now.", "Set `restart`.", "`restart: always`"),
    ("protected", "It is very fun #today", "It is fun", "#today"),
    ("cues", "Ada soon left.", "Ada soon went.", "'soon' is left"),
    ("cues", "Ada suddenly left.", "Ada abruptly left.", "'abruptly' has come in"),
    ("names", "Ada soon took bus 14.", "Ada took bus 41.", "'14' is lost"),
    ("names", "We soon met Omar in Leeds.", "We met Omar.", "Leeds"),
    ("names", "We often watch Saturday Night Live.", "We watch Night Live.", "Saturday Night Live"),
    ("mended", "It is a very old map.", "It is a old map.", "a old"),
    ("mended", "Suddenly the lamp fell.", "the lamp fell.", "capital"),
    ("mended", "Suddenly, the lamp fell.", ", the lamp fell.", "left over"),
    ("polarity", "Ada never wrote.", "Ada wrote.", "'never' is lost"),
    ("polarity", "Ada didn't leave quickly.", "Ada left.", "is lost"),
    ("polarity", "Ada often wrote.", "Ada did not write.", "has come in"),
    ("order", "Ada left after she paid.", "Ada left and paid.", "'paid' came first"),
    ("order", "Before Ada left, she paid.", "Ada left and paid.", "'paid' came first"),
    ("cues", "Ada never wrote.", "Ada wrote.", "the opposite"),
    ("panel", "Ada often knits scarves.", "Ada knits sweaters.", "does not support"),
    ("panel", "Ada often knits scarves.", "Ada knits zonk scarves.", "zonk scarves.' is not natural"),
]

RIGHT = [
    ("Bo turned it in the next day.", "Bo turned it in."),
    ("Ada left before anyone noticed.", "Ada left without anyone noticing."),
    ("Suddenly, an extremely tall man stood up.", "A tall man stood up."),
    ("Ada was terrified of the very old boiler.", "Ada was scared of the old boiler."),
    ("Ada often naps on the sofa.", "Ada naps on the couch."),
    ("Ada left after she paid.", "Ada paid and left."),
    ("Ada left after she paid.", "Ada left when she had paid."),
    ("The dog suddenly bit the postman.", "The postman was bitten by the dog."),
    ("Ada never wrote to Bo.", "Ada didn't write to Bo."),
    ("Ada ate after she had swum.", "Ada swam and ate."),
    ("Before she left, Ada swept and dusted.", "Ada swept, dusted and left."),
    ("The stew was too hot to eat.", "The stew was hot, and he could not eat it."),
    ("Ada spent an hour reading the map.", "Ada read the map."),
    ("its a awful , , mess and and very dull", "its a bad , , mess and and dull"),
    ("Very dull.<br /><br />Avoid it.", "Dull.<br /><br />Avoid it."),
    ("Out of nowhere, a bus came.", "A bus came."),
    ("This is *really* good.", "This is good."),
]


@pytest.mark.parametrize(("name", "original", "rewrite", "named"), WRONG)
def test_a_check_fails_its_kind_of_fault_and_names_it(run_check, name, original, rewrite, named):
    result = run_check(name, original, rewrite)
    assert not result.passed
    assert named in result.reason


@pytest.mark.parametrize(("original", "rewrite"), RIGHT)
def test_a_right_rewrite_passes_every_check(checker, original, rewrite):
    [results] = checker.check([Candidate(original, rewrite)])
    assert len(results) == len(checker.profile.checks)
    assert [result for result in results if not result.passed] == []


def test_an_opening_that_only_lost_its_context_is_not_taken_for_bad_english(run_check):
    assert run_check("panel", "Suddenly, the kettle whistled at Bo.", "The kettle whistled at Bo.").passed
    assert not run_check("panel", "The kettle suddenly whistled at Bo.", "The kettle whistled at Bo.").passed

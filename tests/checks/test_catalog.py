"""Each check on faults of its own kind, and all of them on right rewrites. The texts are model-written."""

import pytest

from ablate.checks.result import Candidate

# The check, the original, a wrong rewrite, and words that the reason must hold.
WRONG = [
    ("cues", "Ada quickly ate a very ripe fig.", "Ada ate a very ripe fig.", "'very' is left"),
    ("cues", "Ada suddenly left.", "Ada abruptly left.", "'abruptly' has come in"),
    ("passage", "Ada left again.", "Rewritten: Ada left.", "Rewritten"),
    ("passage", "Ada left again.", '"Ada left."', '"'),
    ("passage", "It was very cold.", "It was COLD.", "capitals"),
    ("passage", "Ada left again?", "Ada left.", "question"),
    ("protected", "Very dull.<br />Avoid it.", "Dull. Avoid it.", "<br />"),
    ("names", "Nadia quickly paid.", "Nadja paid.", "Nadia"),
    ("names", "We finally took bus 14.", "We took bus 41.", "'14' is lost"),
    ("names", "He quickly sold the goats.", "He sold the goat.", "'goats' became 'goat'"),
    ("pronouns", "I quickly hid my purse.", "She hid her purse.", "'I' became 'She'"),
    ("pronouns", "Ada soon gave him the key.", "Ada gave the key.", "'him' is lost"),
    ("polarity", "Ada never wrote.", "Ada wrote.", "never wrote"),
    ("polarity", "Ada often wrote.", "Ada did not write.", "added"),
    ("polarity", "Ada almost slipped.", "Ada slipped.", "almost slipped"),
    ("polarity", "Ada was too young to vote.", "Ada was young to vote.", "too young"),
    ("polarity", "Ada never sang, but she danced.", "Ada sang, but she did not dance.", "moved"),
    ("polarity", "Ada did not leave until noon.", "Ada did not leave.", "until"),
    ("polarity", "It fled before I could catch it.", "It fled, and I could catch it.", "could"),
    ("polarity", "Ada might soon resign.", "Ada will resign.", "'might' is lost"),
    ("polarity", "If it snows again, we stay.", "It snows, and we stay.", "condition"),
    ("polarity", "Ada finally paid the bill.", "Ada pays the bill.", "tense"),
    ("polarity", "The soup is good but not great.", "The soup is good but not good.", "both"),
    ("roles", "The dog suddenly bit the postman.", "The postman bit the dog.", "role"),
    ("roles", "The dog suddenly bit the postman.", "The dog was bitten by the postman.", "role"),
    ("roles", "Ada quickly ran to the barn.", "Ada ran from the barn.", "'to' became 'from'"),
    ("roles", "I soon sold a red hat and a blue bag.", "I sold a blue hat and a red bag.", "role"),
    ("order", "Ada left after she paid.", "Ada left and paid.", "'paid' came before 'left'"),
    ("order", "Before Ada left, she paid.", "Ada left and paid.", "'paid' came before 'left'"),
    ("order", "After Ada paid, Bo left.", "As Ada paid, Bo left.", "together"),
    ("order", "Ada paid and then left.", "Ada left and paid.", "'paid' came before 'left'"),
    (
        "order",
        "Ada washed the cups. Then Bo dried the pans.",
        "Bo dried the pans. Ada washed the cups.",
        "washed",
    ),
    ("order", "Ada left. Before that, she paid.", "Ada left. She paid.", "earlier"),
    ("grammar", "It is a very old map.", "It is a old map.", "a old"),
    ("grammar", "Suddenly, the lamp fell.", ", the lamp fell.", "begins with"),
    ("grammar", "Suddenly the lamp fell.", "the lamp fell.", "capital"),
    ("grammar", "Ada slept for an hour.", "Ada slept for.", "for."),
    ("grammar", "Ada never wrote.", "Ada did not wrote.", "not wrote"),
    ("grammar", "Ada never writes.", "Ada do not write.", "agree"),
    ("grammar", "Ada quickly walked to the barn.", "Ada walked the barn.", "'to' is missing"),
    ("grammar", "Ada spent an hour reading.", "Ada reading.", "verb"),
    ("stumps", "It took an hour.", "It took.", "'took'"),
    ("stumps", "The wait was very long.", "The wait was.", "'was'"),
    ("stumps", "The talk lasted two hours.", "The talk lasted.", "'lasted'"),
    ("stumps", "Ada left after Bo paid.", "Ada left Bo paid.", "run together"),
    ("stumps", "Ada was so tired that she dozed.", "Ada was tired that she dozed.", "result"),
    ("stumps", "Ada stood for an hour with Bo.", "Ada stood for with Bo.", "'for' is left over"),
    ("stumps", "In 1990 Ada opened a shop.", "In Ada opened a shop.", "'In' is left over"),
    ("stumps", "Ada spoke slowly and kindly.", "Ada spoke and kindly.", "'and'"),
    ("grammar", "The bell never rang.", "The bell did not rang.", "not rang"),
    ("roles", "Ada often sat near the oak.", "Ada sat behind the oak.", "'near' became 'behind'"),
    ("stumps", "Every morning, Ada rows.", "Every, Ada rows.", "'Every' is left over"),
    ("order", "Ada left, having first paid.", "Ada left and paid.", "'paid' came before 'left'"),
    ("polarity", "They said Ada was too thin to model.", "They said Ada was thin to model.", "too thin"),
    ("polarity", "Ada still does not know.", "Ada did not know.", "tense"),
    ("polarity", "She never eats figs.", "She did not eat figs.", "tense"),
    ("order", "When Bo finally came, Ada had left.", "Bo came, and Ada left.", "'left' came before 'came'"),
    ("stumps", "She was so tired at work that she dozed.", "She was tired at work, dozed.", "result"),
    ("stumps", "I only met him twice.", "I only met him.", "'only'"),
    ("stumps", "The van slowed and passed a farm.", "The van and passed a farm.", "'van'"),
    ("polarity", "It was almost too hot to eat.", "It was hot and could not be eaten.", "does not mean"),
    ("nothing_added", "On a Monday, Ada rowed out.", "In the weather, Ada rowed out.", "'weather'"),
    ("swapped_cues", "The lamp suddenly fell.", "The lamp fell zappily.", "the cue 'suddenly'"),
    ("nothing_lost", "Ada quickly hid the key in the shed.", "Ada hid the key.", "'shed' is lost"),
    ("nothing_lost", "Ada soon spoke softly.", "Ada spoke.", "'softly' is lost"),
    ("nothing_lost", "Ada saw an enormous pike.", "Ada saw a pike.", "'enormous' is lost"),
    ("nothing_lost", "Ada paid. Bo left at once.", "Ada paid.", "Bo left"),
    ("nothing_added", "Ada soon hid the key.", "Ada hid the brass key.", "'brass'"),
    ("nothing_added", "Ada soon hid the key.", "Ada hid the key. Ada hid the key.", "not in the original"),
    ("entailed", "Ada often knits scarves.", "Ada knits sweaters.", "sweaters"),
    ("entails_back", "Ada often knits scarves.", "Ada knits sweaters.", "'scarves'"),
]

RIGHT = [
    ("Suddenly, an extremely tall man stood up.", "A tall man stood up."),
    ("Ada was terrified of the very old boiler.", "Ada was scared of the old boiler."),
    ("Ada often naps on the sofa.", "Ada naps on the couch."),
    ("Ada left after she paid.", "Ada paid and left."),
    ("Ada washed the cups. Before that, Bo dried the pans.", "Bo dried the pans. Ada washed the cups."),
    ("The dog suddenly bit the postman.", "The postman was bitten by the dog."),
    ("Ada never wrote to Bo.", "Ada didn't write to Bo."),
    ("The bell never rang.", "The bell did not ring."),
    ("Ada ate after she had swum.", "Ada swam and ate."),
    ("Ada soon paid all of her debts.", "Ada paid all her debts."),
    ("Bo was too kind to me.", "Bo was kind to me."),
    ("He is a bit of a snob.", "He is a snob."),
    ("Before she left, Ada swept and dusted.", "Ada swept, dusted and left."),
    ("On a foggy Monday, Ada rowed out.", "In foggy weather, Ada rowed out."),
    ("Ada was never able to whistle.", "Ada could not whistle."),
    ("Almost every seat was taken.", "Most seats were taken."),
    ("I don't usually write reviews.", "I tend not to write reviews."),
    ("The meeting was long, but it was funny.", "The meeting was funny."),
    ("The van slowed and passed a farm.", "The van passed a farm."),
    ("On the last day of the trip, Bo lost his hat.", "On the trip, Bo lost his hat."),
    ("It wasn't until I sat down that I noticed the stain.", "When I sat down, I noticed the stain."),
    ("The ink was almost too faint to read.", "The ink was faint and hard to read."),
    ("Ada almost slipped.", "Ada came close to slipping."),
    ("The stew was too hot to eat.", "The stew was hot, and he could not eat it."),
    ("Ada spent an hour reading the map.", "Ada read the map."),
    ("The talk lasted two hours.", "The talk took place."),
    ("I am so glad that you came.", "I am glad that you came."),
    ("Ada waited for almost an hour.", "Ada waited."),
    ("Out of nowhere, a bus came.", "A bus came."),
    ("To Ada, the bang seemed to come before the flash.", "Ada noticed the bang, and noticed the flash."),
    ("its a awful , , mess and and very dull", "its a bad , , mess and and dull"),
    ("Very dull.<br /><br />Avoid it.", "Dull.<br /><br />Avoid it."),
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

from markdown_it import MarkdownIt

from ablate.items.card import data_card
from ablate.run_info import ModelInfo, RunInfo

COUNTS = {"ablated": {"ablated": 1200, "rejected": 3}, "placebo": {"ablated": 7}}


def card(source="set.csv", *, labelled=False):
    settings = {"rewriter": "rules", "lexicon": ["mine.toml"]}
    models = (ModelInfo("hf:some/checker", ("check",), None),)
    info = RunInfo("1.0", "rewrite", source, 1203, None, settings, {"input": "abc123"}, models=models)
    return data_card(info, COUNTS, {"rules": 1500, "hf:some/writer": 9}, labelled=labelled)


def test_card_says_how_the_set_was_made():
    for fact in (
        "abc123",
        "default, mine.toml",
        "| sentences rewritten by `rules` | 1,500 |",
        "| sentences rewritten by `hf:some/writer` | 9 |",
        "hf:some/checker",
        "licence",
        "tokens or a parse",
        "| `ablated` | 1,200 | 7 |",
    ):
        assert fact in card()


def test_only_labelled_sets_get_the_warning_about_labels():
    assert "may rest on a cue" in card(labelled=True)
    assert "may rest on a cue" not in card()


def test_a_file_name_stays_text():
    html = MarkdownIt().enable("table").render(card("a`|<b>x</b>\n# y.csv"))
    assert html.count("<code>a`|&lt;b&gt;x&lt;/b&gt; # y.csv</code>") == 2

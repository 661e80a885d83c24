import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ablate
from ablate.checks import catalog
from ablate.cues.cue import Cue
from ablate.reporting.build import build_report
from ablate.reporting.html import html_fragment, html_page
from ablate.reporting.meanings import check_title
from ablate.reporting.page_data import page_data, shown_attempts
from ablate.rewriting.outcome import Attempt, Outcome
from tests.reporting.browser import Browser
from tests.reporting.studies import HOSTILE, by_arm, outcome, prose, run_info, study

IDS = "article strong"
SCREENS = [(1280, 720), (390, 844)]
FERRY = Outcome(
    "ferry #1&2",
    "ablated",
    "rejected",
    {"text": "😀 The ferry left very early. Gulls cried. The trip took two hours."},
    {"text": "😀 The ferry left. Gulls cried. There was a trip."},
    {"text": (Cue(17, 27, "very early", "temporal.time"),)},
    (
        Attempt("text", "😀 The ferry left very early.", "😀 The ferry left.", "rules", True),
        Attempt("text", "The trip took two hours.", "The trip took.", "rules", False, ("it is cut short",)),
        Attempt("text", "The trip took two hours.", "There was a trip.", "hf:o/pen", False, ("it is odd",)),
    ),
    reasons=("it is odd",),
)


@pytest.fixture(scope="module")
def browser(program, tmp_path_factory):
    started = Browser(program("chromium"), tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """The address of a study whose placebo does as much as its ablation."""
    made = study(
        lambda trial: 0.9 if trial["arm"] == "original" else 0.2 if trial["index"] == 41 else 0.7,
        items=120,
        groups=("oddball", "filled"),
        arms=("ablated", "placebo"),
        status=lambda index: "rejected" if index in (3, 70) else "ablated",
        noise=0,
        name=HOSTILE,
    )
    return saved(tmp_path_factory, html_page(made.report, made.outcomes, made.trials))


@pytest.fixture(scope="module")
def rewrites(tmp_path_factory):
    texts = {"every": "Every hour, two men ate.", "note": "It didn’t rain (a lot). 他很快离开了"}
    outcomes = [FERRY, *(Outcome(name, "ablated", "no_cues", {"text": t}) for name, t in texts.items())]
    outcomes.append(outcome(0, "ablated"))
    report = build_report(None, outcomes=outcomes, info=run_info(4))
    return saved(tmp_path_factory, html_page(report, outcomes, None))


def saved(tmp_path_factory, page):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(page, encoding="utf-8")
    return path.as_uri()


@pytest.mark.parametrize("screen", SCREENS)
def test_the_first_screen_has_the_answer_the_question_chance_and_the_chart(browser, pairs, screen):
    browser.open(pairs, *screen)
    in_sight = "node.checkVisibility() && node.getBoundingClientRect().bottom < innerHeight"
    seen = " ".join(browser.each("p, td, text", f"{in_sight} ? node.textContent : ''"))
    assert all(
        words in seen for words in ("effect remains", "Which is longer?", "chance is 0.5", "118/120 kept")
    )
    assert sum(browser.each("circle", in_sight)) >= 4  # the legend's two, and the pooled row's
    assert "locker" not in seen


def test_q_and_the_placebos_mark_are_explained(browser, pairs):
    browser.open(pairs)
    text = browser.run("document.body.innerText")
    assert "q is a p-value" in text
    assert "not specific to cues: the placebo, which rewords items but keeps their cues" in text


def test_filters_order_and_evidence(browser, pairs):
    browser.open(pairs)
    browser.choose("search", "LOCKER117 suddenly")
    assert (browser.each(IDS), browser.each("#count")) == (["p117"], ["1 of 120 items."])
    assert browser.each("article del .cue") == ["suddenly"]
    assert browser.each(".original")[0] == f"{HOSTILE} opened locker117."
    browser.each("article details", "node.dispatchEvent(new Event('toggle'))")
    assert browser.each("article td")[2:] == [
        *("passed", "1", "0.8", "Which is longer? 2-way", "judge", "0.900", "0.700", "0.700")
    ]
    browser.choose("search", "")
    browser.choose("order", "largest change")
    assert browser.each(IDS)[0] == "p41"
    browser.choose("status", "rejected")
    browser.choose("group", "filled")
    assert browser.each(IDS) == ["p3"]
    browser.choose("heat-value", "before")
    assert browser.each("#heat-map td") == ["filled: kind 1", "59", "0.90", "oddball: kind 0", "59", "0.90"]
    assert not browser.each("img")


def test_each_sentence_names_its_author_and_each_reason_its_sentence(browser, rewrites):
    browser.open(rewrites)
    browser.choose("author", "pen")
    assert browser.each(IDS) == [FERRY.id]
    tags = browser.each(
        ".author", "[node.previousSibling.textContent, getComputedStyle(node, '::after').content]"
    )
    assert tags == [["😀 The ferry left.", '"by rules"'], [" trip.", '"by pen"']]
    assert browser.each(".reason") == ["There was a trip. (text, by pen): it is odd"]
    assert browser.each("article .cue") == ["very early"]
    browser.choose("author", "rules")
    assert browser.each(IDS) == [FERRY.id, "p0"]


def test_each_version_is_copied_alone(browser, rewrites):
    browser.open(rewrites)
    copied = "(getSelection().selectAllChildren(node), getSelection().toString())"
    assert browser.each("article:first-child .versions p", copied) == [
        FERRY.original["text"],
        FERRY.rewrite["text"],
    ]


@pytest.mark.parametrize(
    ("query", "ids", "hits"),
    [
        ("very", [FERRY.id], ["very"]),
        ("two hour", ["every"], ["hour", "two"]),
        ('"two  hours"', [FERRY.id], ["two hours"]),
        ('"hour two', [], []),
        ("hour*", [FERRY.id, "every"], ["hours", "hour"]),
        ("didn't (a", ["note"], ["didn’t", "(a"]),
        ("很快", ["note"], ["很快"]),
        ("* [ \\ a-b", [], []),
    ],
)
def test_search_matches_words_and_phrases_and_marks_them(browser, rewrites, query, ids, hits):
    browser.open(rewrites)
    browser.choose("search", query)
    assert (browser.each(IDS), browser.each("article mark")) == (ids, hits)


def test_an_address_reopens_an_item(browser, rewrites):
    browser.open(rewrites)
    browser.open(browser.each("article a", "node.href")[0])
    assert browser.each(IDS) == [FERRY.id]
    assert browser.each("article", "node.getBoundingClientRect().top < innerHeight / 2") == [True]
    browser.click("#all")
    assert len(browser.each(IDS)) == 4


def test_filters_outlive_the_arm_a_link_and_reopening(browser, pairs):
    browser.open(pairs)
    browser.choose("status", "rejected")
    browser.choose("arm", "placebo")
    browser.click("nav a[href='#methods']")
    assert browser.each(IDS) == ["p3", "p70"]
    browser.open(browser.run("location.href"))
    assert browser.each("#arm, #status", "node.value") == ["placebo", "rejected"]
    assert browser.each(IDS) == ["p3", "p70"]


def test_back_restores_menus_and_figures_together(browser, pairs):
    def shown():
        return browser.each("select, input", "node.value"), browser.each(f"#heat-map td, {IDS}")

    browser.open(pairs)
    views = []
    for steps in ([("heat-value", "after")], [("status", "rejected")], [("search", "p"), ("search", "p3")]):
        views.append(shown())
        for step in steps:
            browser.choose(*step)
        assert shown()[1] != views[-1][1]
    last = shown()
    browser.leave_and_return()
    assert shown() == last
    for view in reversed(views):
        browser.back()
        assert shown() == view


def test_show_more_keeps_the_keyboards_place(browser, pairs):
    browser.open(pairs)
    for first, count in (("p50", 100), ("p100", 120)):
        browser.each("#more", "node.focus()")
        browser.press("Enter", 13, "\r")
        assert (browser.run("document.activeElement.textContent"), len(browser.each(IDS))) == (first, count)
    browser.press("Enter", 13, "\r")
    assert browser.each(IDS) == ["p100"]
    browser.back()
    assert len(browser.each(IDS)) == 120


def test_the_figure_can_be_saved(browser, pairs, tmp_path):
    browser.open(pairs, 390, 844)
    browser.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    browser.click("#save")
    browser.wait_for("Page.downloadProgress", state="completed")
    assert "oddball" in [
        label.text for label in ElementTree.parse(tmp_path / "figure.svg").findall("{*}text")
    ]


def test_a_phone_shows_every_figure_whole(browser, large, tmp_path_factory):
    page = html_page(large.report, large.outcomes, large.trials)
    browser.open(saved(tmp_path_factory, page) + "#items?item=p0", 390, 844)
    browser.each("details", "node.open = true")
    sizes = browser.each("text", "node.getBoundingClientRect().height")
    assert min(filter(None, sizes)) >= 10
    assert not any(browser.each("html, .scroll", "node.scrollWidth > node.clientWidth"))


def test_a_stored_run_exports_its_page_with_the_true_authors(browser, tmp_path, first_release_run):
    ablate.report(first_release_run, export=tmp_path / "page.html")
    browser.open((tmp_path / "page.html").as_uri() + "#items?status=rejected&author=SmolLM2-1.7B-Instruct")
    assert "emotional-auction-1" in browser.each(IDS)
    assert "emotional-diver-3" not in browser.each(IDS)
    assert "a sentence broken by the cut" in browser.each("#check option")
    assert "stumps" not in browser.run("document.body.innerText")


def test_a_correction_takes_the_place_of_the_sentences_authors():
    corrected = Attempt("text", FERRY.original["text"], "The ferry left.", "review", True)
    made = replace(FERRY, rewrite={"text": corrected.rewrite}, attempts=(*FERRY.attempts, corrected))
    assert list(shown_attempts(made, "text")) == [(15, corrected)]


def test_every_check_has_a_title_which_the_terminal_shows():
    names = [path.stem for path in Path(catalog.__file__).parent.glob("[a-z]*.py")]
    assert all(check_title(name) != name for name in (*names, "pair", "gold_answer"))
    rejected = outcome(0, "rejected")
    rejected = replace(rejected, checks=(replace(rejected.checks[0], name="polarity"),))
    report = build_report(None, outcomes=[rejected], info=run_info(1))
    assert "a changed negation 1" in prose(report)
    assert report.funnel[0].rejected_for[0].check == "polarity"


def test_the_page_loads_nothing_and_escapes_everything(hostile):
    for page in (html_page(hostile.report, hostile.outcomes, hostile.trials), html_fragment(hostile.report)):
        assert "<svg" in page
        assert "&lt;img src=x&gt;" in page
        assert not re.search(r'<img|<link|<script src|url\(|href="[^#]|\x1b', page)


def test_trials_read_back_as_text_give_the_same_page(large):
    as_text = large.trials.astype(str).fillna("")
    assert page_data(large.report, large.outcomes, as_text) == page_data(
        large.report, large.outcomes, large.trials
    )


def test_the_heat_map_agrees_with_the_effects():
    made = study(by_arm(0.8, 0.6), groups=("oddball", "filled"), noise=0.1)
    [heat] = page_data(made.report, made.outcomes, made.trials)["maps"]
    effects = {e.group: round(e.after.estimate, 3) for e in made.report.effects if e.group != "all"}
    assert {cell["group"]: cell["after"] for cell in heat["cells"]} == effects


def test_a_page_needs_neither_rewrites_nor_trials():
    judged = study(by_arm(0.8, None), arms=())
    assert '"id":"p99"' in html_page(judged.report, (), judged.trials)
    outcomes = [outcome(0, "error"), outcome(1, "no_cues")]
    assert "HTTP 500" in html_page(build_report(None, outcomes=outcomes, info=run_info(2)), outcomes, None)

import json
import re
import subprocess

import pytest
from markupsafe import Markup

from ablate.reporting.build import build_report
from ablate.reporting.html import html_fragment, html_page
from ablate.reporting.page_data import page_data
from tests.reporting.studies import HOSTILE, by_arm, outcome, run_info, study

# Runs after the page's own script, and acts on the controls as a reader does.
DRIVER = """<script>
const seen = {};
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const ids = () => texts("article strong");
function choose(id, value) {
  const control = document.getElementById(id);
  control.value = value;
  control.dispatchEvent(new Event(id === "search" ? "input" : "change"));
}
try { %s } catch (error) { seen.error = String(error); }
document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
</script></body>"""


@pytest.fixture
def browse(program, tmp_path):
    def run(made, script):
        path = tmp_path / "report.html"
        page = html_page(made.report, made.outcomes, made.trials)
        path.write_text(page.replace("</body>", DRIVER % script), encoding="utf-8")
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        command = [program("chromium"), *options, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
        done = subprocess.run([*command, path.as_uri()], capture_output=True, check=True, timeout=120)
        return json.loads(Markup(done.stdout.decode().split("SEEN")[1]).unescape())

    return run


def test_search_and_filters_in_a_browser(browse):
    made = study(
        lambda trial: 0.3 if (trial["arm"], trial["index"]) == ("ablated", 41) else 0.8,
        items=120,
        groups=("oddball", "filled"),
        status=lambda index: "rejected" if index in (3, 70) else "ablated",
        noise=0,
        name=HOSTILE,
    )
    seen = browse(
        made,
        """
        seen.pages = [ids().length];
        document.getElementById("more").click();
        seen.pages.push(ids().length);
        choose("search", "LOCKER117 suddenly");
        const [control] = texts("article .text > :last-child");
        seen.found = [ids(), texts("#count"), texts("article del mark"), control];
        document.querySelector("article details").dispatchEvent(new Event("toggle"));
        seen.evidence = texts("article td");
        choose("search", "zebra");
        seen.none = ids();
        choose("search", "");
        choose("order", "largest change");
        seen.moved = ids()[0];
        choose("status", "rejected");
        seen.rejected = ids();
        choose("group", "filled");
        seen.filled = [ids(), texts(".reason")];
        choose("heat-value", "before");
        seen.heat = texts("#heat-map td");
        seen.images = document.images.length;
        """,
    )
    assert seen == {
        "pages": [50, 100],
        "found": [["p117"], ["1 of 120 items."], ["suddenly"], f"{HOSTILE} opened locker117."],
        "evidence": ["content", "passed", "1", "0.8", "Which is longer? 2-way", "judge", "0.800", "0.800"],
        "none": [],
        "moved": "p41",
        "rejected": ["p3", "p70"],
        "filled": [["p3"], ['lost "locker"']],
        "heat": ["filled: kind 1", "59", "0.80", "oddball: kind 0", "59", "0.80"],
        "images": 0,
    }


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

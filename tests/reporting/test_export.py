import csv
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from markupsafe import Markup

from ablate.errors import InputError
from ablate.reporting.build import build_report
from ablate.reporting.export import export
from ablate.reporting.methods import methods, signature
from ablate.reporting.safe_text import visible
from tests.reporting.studies import HOSTILE, by_arm, outcome, run_info, study

SVG = "{http://www.w3.org/2000/svg}"


def exported(report, path):
    export(report, path)
    return path.read_text(encoding="utf-8")


def test_methods_give_the_runs_own_counts_and_settings(large):
    text = methods(large.report)
    assert "on 60 items of pairs.csv" in text
    assert "55 items held at least one" in text
    assert "50 were kept and 5 rejected" in text
    assert "by hf:owner/writer, with at most 3 attempts" in text
    assert "The 14 judges" in text
    assert "the question “Which is longer?”, and had 2-way and 4-way" in text
    assert "localhost" not in text


def test_the_signature_follows_what_can_change_a_result(large):
    def signed(**settings):
        run = large.report.run
        return signature(replace(large.report, run=replace(run, settings={**run.settings, **settings})))

    assert signed(concurrency=4) == signed() != signed(rounds=5)


def test_latex_compiles_whatever_the_text(large, hostile, program, tmp_path):
    export(large.report, tmp_path / "large.tex")
    letters = "".join(f"{chr(code)} " for code in [*range(0x250), *range(0x2010, 0x2030)])
    export(replace(hostile.report, run=replace(hostile.report.run, source=letters)), tmp_path / "hostile.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}\input{large}\clearpage\input{hostile}\end{document}"
    )
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Float too large" not in done.stdout
    change = large.report.effects[-1].change
    assert f"$-${-change.estimate:.3f} {{[}}$-${-change.low:.3f}" in (tmp_path / "large.tex").read_text(
        "utf-8"
    )


def test_markdown_keeps_users_text_as_text(hostile, tmp_path):
    page = MarkdownIt().enable(["table", "strikethrough"]).render(exported(hostile.report, tmp_path / "r.md"))
    assert "<img" not in page
    assert "<a " not in page
    first_cells = [Markup(cell.partition("</td>")[0]).unescape() for cell in page.split("<tr>\n<td>")[1:]]
    assert visible(HOSTILE) in first_cells
    assert "<h2>Methods</h2>" in page


def test_the_figure_places_scores_on_its_axis(tmp_path):
    figure = ElementTree.fromstring(exported(study(by_arm(0.8, 0.6), noise=0).report, tmp_path / "f.svg"))
    ticks = {label.text: label.get("x") for label in figure.iter(f"{SVG}text")}
    assert [dot.get("cx") for dot in figure.iter(f"{SVG}circle")][-2:] == [ticks["0.8"], ticks["0.6"]]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_the_figure_takes_any_text(hostile, tmp_path):
    figure = ElementTree.fromstring(exported(hostile.report, tmp_path / "f.svg"))
    assert any(label.text.startswith("[red]\\x1b") for label in figure.iter(f"{SVG}text"))
    for name, start in (("f.pdf", b"%PDF"), ("new/f.PNG", b"\x89PNG")):
        export(hostile.report, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_csv_holds_numbers_and_no_formula(hostile, tmp_path):
    rows = list(csv.DictReader(exported(hostile.report, tmp_path / "e.csv").splitlines()))
    assert [float(row["change_estimate"]) for row in rows] == [
        e.change.estimate for e in hostile.report.effects
    ]
    assert {row["group"] for row in rows} == {HOSTILE, f"'={HOSTILE}", "all"}


def test_what_cannot_be_exported_is_refused(tmp_path):
    report = build_report(None, outcomes=[outcome(0, "ablated")], info=run_info(1))
    with pytest.raises(InputError, match=r"\.md, \.tex"):
        export(report, tmp_path / "report.docx")
    with pytest.raises(InputError, match="Nothing was judged"):
        export(report, tmp_path / "figure.pdf")
    assert not list(tmp_path.iterdir())
    assert "1 item held at least one" in exported(report, tmp_path / "r.md")
    with pytest.raises(InputError, match="Can't write"):
        export(report, tmp_path / "r.md" / "r.md")

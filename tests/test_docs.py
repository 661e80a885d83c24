"""The manual's examples run, with scripted models in place of the real ones."""

import re
import shlex
from pathlib import Path

import click
import pandas as pd
import pytest
from click.testing import CliRunner

from ablate.checks.profile import load_profile
from ablate.cli.main import main
from ablate.models.pool import ModelPool
from ablate.study import setup
from tests.scripted import ScriptedJudge, ScriptedRewriter

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "reports" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALK_THROUGH = ["first-study", "chatbot-judge", "commands", "judging", "rewriting", "python", "architecture"]
BLOCK = re.compile(r"(?:This is\s`(?P<file>[\w.]+)`:\s+)?```(?P<kind>\w+)\n(?P<code>.*?)```", re.DOTALL)


class Scripted:
    identity = None
    choose = ScriptedJudge(lambda prompt: {"A": 0.6, "B": 0.4}).choose
    generate = ScriptedRewriter(lambda sentence, prompt: sentence).generate


def commands(code):
    lines = code.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("cue-ablate ")]


def test_the_walk_through_runs(tmp_path, monkeypatch, quick_checks):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ModelPool, "_backend", lambda self, settings: Scripted())
    monkeypatch.setattr(setup, "load_profile", lambda source: load_profile(quick_checks))
    names = {}
    for page in WALK_THROUGH:
        for block in BLOCK.finditer((ROOT / "docs" / f"{page}.md").read_text()):
            if block["file"]:
                Path(block["file"]).write_text(block["code"])
            elif block["kind"] == "python":
                exec(block["code"], names)
            for arguments in commands(block["code"]):
                result = CliRunner().invoke(main, arguments, catch_exceptions=False)
                assert result.exit_code == 0, (page, arguments, result.stderr)
    assert {"first-run", "judge-run", "temporal-run", "table.tex", "figure.pdf"} <= {
        path.name for path in tmp_path.iterdir()
    }


def test_the_benchmark_example_is_ablated_and_its_scores_come_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    items, rewrite, compare, *_ = BLOCK.finditer((ROOT / "docs" / "harnesses.md").read_text())
    Path(items["file"]).write_text(items["code"])
    assert CliRunner().invoke(main, [*commands(rewrite["code"])[0], "--rewriter", "rules"]).exit_code == 0
    for arm, scores in {"original": [1, 1, 1, 1], "ablated": [1, 0, 1, 1]}.items():
        rows = pd.read_json(f"RUN/{arm}.jsonl", lines=True).assign(score=scores)
        rows.to_json(f"{arm}-results.jsonl", orient="records", lines=True)
    for arguments in commands(compare["code"]):
        assert "1.00 to 0.75" in CliRunner().invoke(main, arguments).stdout


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_command_has_only_real_options_and_every_link_a_target(page):
    text = page.read_text()
    for block in BLOCK.finditer(text):
        for name, *arguments in commands(block["code"]):
            command = main.commands[name]
            if isinstance(command, click.Group):
                command = command.commands[arguments.pop(0)]
            command.make_context(name, arguments)
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target

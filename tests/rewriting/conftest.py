import json

import pytest

import ablate


@pytest.fixture
def rewrite(tmp_path, quick_checks):
    def outcomes(rows, rewriter="rules", **options):
        ablate.rewrite(rows, out=tmp_path / "run", rewriter=rewriter, checks=quick_checks, **options)
        return [json.loads(line) for line in (tmp_path / "run" / "items.jsonl").read_text().splitlines()]

    return outcomes

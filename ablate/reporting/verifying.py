"""Who read the rewrites, in words."""

from collections.abc import Iterator

from ablate.reporting.model import Funnel
from ablate.reporting.wording import tally
from ablate.run_info import Marks

_STANDINGS = {
    "trusted": "so it decided alone, after the exact checks",
    "assisted": "so smaller checking models joined it",
    "ignored": "which is too few, so smaller checking models decided without it",
}


def marks_in_words(marks: Marks, name: str = "") -> str:
    return (
        f"Tested on rewrites with known labels, the verifier {name or marks.verifier} passed "
        f"{marks.right_passed} of {marks.right} right ones and refused {marks.wrong_refused} "
        f"of {marks.wrong} wrong ones, {_STANDINGS[marks.standing]}."
    )


def readers_in_words(funnel: Funnel, marks: Marks | None) -> Iterator[str]:
    if funnel.readers:
        yield f"Kept sentences read by each model: {tally(funnel.readers)}."
    elif funnel.readers is not None and funnel.kept:
        yield (
            "No model read the rewrites to verify them; a judge only answers the study's question. "
            "To have them verified, name a model with --verifier."
        )
    if marks:
        yield marks_in_words(marks)

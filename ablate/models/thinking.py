"""Splits a raw reply into the model's thinking and its answer."""

import re
from typing import NamedTuple

_TAG = "(?:think|thinking|thought)"
# Decoded without its special tokens, a gpt-oss reply reads "analysisWe need…assistantfinalB".
_STARTS = re.compile(
    rf"<{_TAG}>|\[THINK\]|<\|channel\|>(?:analysis|commentary)(?:<\|message\|>)?"
    r"|^analysis(?=[A-Z]|(?s:.*)assistantfinal)"
)
_ENDS = re.compile(
    rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final.*?<\|message\|>|assistantfinal|^final(?=[A-Z]\b)"
)
_OTHER_MARKS = re.compile(r"<\|start\|>assistant|<\|(?:end|return)\|>|</?response>")


class SplitReply(NamedTuple):
    thinking: str
    answer: str
    is_unfinished: bool
    """The thinking began and never ended."""


def split_thinking(reply: str) -> SplitReply:
    """A closing mark is enough, since many chat templates hold the opening one."""
    marked = _STARTS.sub("<think>", reply.strip())
    *thoughts, rest = _ENDS.split(marked)
    if thoughts or "<think>" in rest:
        thoughts, rest = [_OTHER_MARKS.sub("", thought) for thought in thoughts], _OTHER_MARKS.sub("", rest)
    answer, *unfinished = rest.split("<think>")
    thinking = "\n".join(thoughts + unfinished).replace("<think>", "")
    return SplitReply(thinking.strip(), answer.strip(), bool(unfinished))

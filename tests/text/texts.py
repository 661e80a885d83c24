"""Random texts that mix prose with markup, well formed or not."""

from hypothesis import strategies as st

_PIECES = [
    *["a", "an", "very", "Very", "old", "cat", "and", "is", "é", "😀", " ", " ", " ", " ", "  ", "\u00a0"],
    *[
        ".",
        ". ",
        ", ",
        "!",
        ":",
        "—",
        "-",
        "(",
        ")",
        '"',
        "’",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\t",
        "\0",
        "\x0c",
    ],
    *[
        "*",
        "**",
        "_",
        "~~",
        "`",
        "`x y`",
        "```\n",
        "\n    ",
        "\n- ",
        "\n1. ",
        "\n> ",
        "\n## ",
        "\n---\n",
        "|",
    ],
    *["\n|a|b|\n|-|-|\n", "\\|", "\\", "[", "]", "](u)", "[step] ", "___", "{x}", "#tag", "$x$", "&amp;"],
    *["&bogus;", "<b>", "</b>", "<br />", "<!--", "-->", "https://e.org/a_b"],
]
marked_texts = st.lists(st.sampled_from(_PIECES), max_size=30).map("".join)

import subprocess
import sys

import pytest

from ablate.cues.lexicon import load_lexicon
from ablate.errors import InputError


def write(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return str(tmp_path / name)


def test_the_default_has_the_nine_categories_and_needs_no_spacy():
    code = (
        "import sys; from ablate.cues.lexicon import load_lexicon;"
        "print(len(load_lexicon(['default']).categories), 'spacy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["9", "False"]


def test_a_word_list_reads_the_same_however_it_was_saved(tmp_path):
    clean = load_lexicon([write(tmp_path, "hedges.txt", "perhaps\nsort of\nmaybe\n")])
    typed = load_lexicon(
        [write(tmp_path, "hedges.csv", '\ufeff# mine\r\nPerhaps, "sort  of",\r\n\r\n maybe # too')]
    )
    assert typed.rules == clean.rules
    assert typed.categories == ("hedges",)


def test_the_digest_follows_the_contents(tmp_path):
    digests = [load_lexicon([write(tmp_path, "a.txt", text)]).digest for text in ("one", "two", "one")]
    assert digests[0] == digests[2] != digests[1]


GROUP = 'version = 1\n[[cues]]\ncategory = "x"\n'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", GROUP.replace("1", "2") + 'words = "a"', "version"),
        ("a.toml", GROUP + 'wrods = "a"', "wrods: unknown setting"),
        ("a.toml", GROUP, "number 1.*lists no cues"),
        ("a.toml", GROUP + 'words = "[a] @unit"', "no set 'unit'"),
        ("a.toml", GROUP + 'words = "a|b c"', "exactly one slot"),
        ("a.toml", GROUP + 'words = "[a] (b) c"', "context"),
        ("a.toml", GROUP + 'words = "[ADJ]"', "single words"),
        ("a.toml", GROUP + 'words = "[a|]"', "empty"),
        ("a.toml", GROUP + 'words = "[a b"', "can't read"),
        ("a.toml", GROUP + "words = 'a'\n[shapes]\nbad = '('", "shapes.bad"),
        ("a.toml", "words = [", "not valid TOML"),
        ("a.txt", GROUP, r"line 1.*\.toml ending"),
        ("a.json", '["perhaps", "maybe"]', "line 1.*JSON"),
        ("a.txt", "# nothing\n", "lists no cues"),
    ],
)
def test_a_bad_lexicon_is_refused_with_its_place(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load_lexicon([write(tmp_path, name, text)])


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Check the path"):
        load_lexicon([str(tmp_path / "gone.txt")])
    with pytest.raises(InputError, match="no cues"):
        load_lexicon([])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_word_list_is_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_text("déjà vu\n", encoding="utf-8")
    clean = load_lexicon([str(path)]).digest
    path.write_text("déjà vu\n", encoding=encoding, newline="\r\n")
    assert load_lexicon([str(path)]).digest == clean


def test_bullets_and_quotation_marks_are_no_part_of_a_cue(tmp_path):
    clean = load_lexicon([write(tmp_path, "a.txt", "perhaps\nsort of\nmaybe\n'cause\n10 times\n")])
    typed = "- perhaps\n2. “sort of”\n• 'maybe'\n* 'cause\n10 times\n"
    assert load_lexicon([write(tmp_path, "a.txt", typed)]).rules == clean.rules
    assert len(clean.rules) == 5

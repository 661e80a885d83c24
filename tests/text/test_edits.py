from hypothesis import given
from hypothesis import strategies as st

from ablate.text.align import align
from ablate.text.edits import Edit, apply_edits, diff
from ablate.text.parser import sentence_spans

texts = st.lists(st.sampled_from(["a", "cat", "Cat", " ", " ", "\n", ".", "’", "é", "<br />", "😀"])).map(
    "".join
)


@given(texts, texts)
def test_applying_a_diff_gives_the_target(source, target):
    assert apply_edits(source, diff(source, target)) == target


def test_a_dropped_word_is_one_edit():
    assert diff("She quickly left.", "She left.") == [Edit(3, 11, "")]


def test_tags_end_sentences_and_stay_outside_them(parser):
    text = "I saw it in 2001.<br /><br />Weak plot<br />Don’t go."
    spans = sentence_spans(parser.parse([text])[0])
    assert [text[start:end] for start, end in spans] == ["I saw it in 2001.", "Weak plot", "Don’t go."]


def test_alignment_follows_merged_and_dropped_sentences(parser):
    source = "Ann ate a pear. Then she left home. Time flew. The dog barked at the van."
    target = "Ann ate a pear and left home. The dog barked at the van."
    source_doc, target_doc = parser.parse([source, target])
    cuts = align(source, sentence_spans(source_doc), target, sentence_spans(target_doc))
    # The first two sentences became one, "Time flew." went, and the last stayed.
    assert cuts == [(0, 0), (2, 1), (3, 1), (4, 2)]

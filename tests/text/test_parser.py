from itertools import pairwise

import pytest
from hypothesis import given

from ablate.text import parser as parser_module
from ablate.text.names import named_spans
from ablate.text.parser import Parser, sentence_spans
from tests.text.texts import marked_texts


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("# Old maps\nThey fade\n- buy one\n- sell two", ["Old maps", "They fade", "buy one", "sell two"]),
        ("| a fast car | `x` |\n|-|-|\n| red | blue |", ["a fast car", "red", "blue"]),
        ("Run it.\n```\nIt is slow.\n```\nhttps://a.org", ["Run it."]),
        ("**Ann** left. She saw [the map](a.png)", ["**Ann** left.", "She saw [the map](a.png)"]),
        ("*It was late.* We left.", ["*It was late.*", "We left."]),
        ("*It was late. We left.*", ["It was late.", "We left."]),
        ("It was *late. We* left. Ann stayed.", ["It was *late. We* left.", "Ann stayed."]),
        ("[header] Wash it [step] Then dry it.", ["Wash it", "Then dry it."]),
        ("  The old dog\n  slept in the\n  barn.", ["The old dog\n  slept in the\n  barn."]),
    ],
)
def test_sentences_are_prose_with_their_own_marks(parser, text, sentences):
    assert [text[start:end] for start, end in sentence_spans(parser.parse([text])[0])] == sentences


def test_markup_and_wrapping_do_not_change_a_parse(parser):
    texts = [
        "Ann Lee didn't find the very old map of New York quickly.",
        "**Ann** Lee didn't *find* the\n  [very old](a.html) map of New <b>York</b> _quickly_.",
    ]
    plain, marked = (
        [
            (t.text, t.tag_, t.pos_, t.lemma_, str(t.morph), t.dep_, t.head.text, t.ent_type_)
            for t in doc
            if not t.is_space
        ]
        for doc in parser.parse(texts)
    )
    assert marked == plain


@pytest.mark.parametrize("part", ["`git pull --all`", "___", "[MASK]", "https://a.org"])
def test_code_and_blanks_are_read_as_nouns(parser, part):
    doc = parser.parse([f"She quickly opened {part} in the hall."])[0]
    assert (doc[3].pos_ in ("NOUN", "PROPN"), doc[3].dep_, doc[4].text) == (True, "dobj", "in")


@given(text=marked_texts)
def test_offsets_are_the_texts_own(parser, text):
    doc = parser.parse([text])[0]
    assert len(doc.text) == len(text)
    for spans in (sentence_spans(doc), named_spans(doc)):
        bounds = [0, *(bound for span in spans for bound in span), len(text)]
        assert all(first <= second for first, second in pairwise(bounds))
    covered = {offset for start, end in sentence_spans(doc) for offset in range(start, end)}
    assert all(token.idx in covered for token in doc if token.lower_ == "very")


def test_batches_and_remembered_parses_are_bounded_by_size(parser, monkeypatch):
    monkeypatch.setattr(parser_module, "_BATCH_SIZE", 1000)
    monkeypatch.setattr(parser_module, "_REMEMBERED_SIZE", 1500)
    own, sizes = Parser(), []
    own.nlp, pipe = parser.nlp, parser.nlp.pipe

    def counting(docs, **options):
        docs = list(docs)
        sizes.append(sum(len(doc.text) for doc in docs))
        return pipe(docs, **options)

    monkeypatch.setattr(own.nlp, "pipe", counting)
    texts = [f"Dog {number} ran. " * 30 for number in range(8)]
    first = own.parse(texts)
    assert len(sizes) > 1 and max(sizes) <= 1000
    assert own.parse(texts[-1:])[0] is first[-1]
    assert own.parse(texts[:1])[0] is not first[0]


def test_a_sentence_does_not_end_where_nothing_in_the_text_does(parser):
    text = "So what on earth could the cats' home do with such a huge sum? Nobody knew."
    doc = parser.nlp.make_doc(text)
    for token in doc:
        token.is_sent_start = token.text in ("So", "do", "Nobody")
    assert [text[start:end] for start, end in sentence_spans(doc)] == [text[:-13], "Nobody knew."]

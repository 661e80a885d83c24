import pytest

from ablate.models.protocols import TextRequest
from tests.models.local import tiny
from tests.models.local.tiny import LIMIT, SENTENCES, in_order, open_folder


@pytest.mark.parametrize(("precision", "tolerance"), [("auto", 1e-4), ("bf16", 0.03)])
def test_a_classifier_equals_its_plain_forward_pass(saved, precision, tolerance):
    folder, model = saved("bert")
    backend = open_folder(folder, precision)
    requests = [*map(TextRequest, SENTENCES), TextRequest(SENTENCES[0], SENTENCES[1])]
    assert backend.labels == ("yes", "no", "maybe")
    tokenizer = tiny.tokenizer()
    for request, answer in zip(requests, in_order(backend.classify(requests)), strict=True):
        expected = model(**tokenizer(request.text, request.second, return_tensors="pt")).logits[0].softmax(0)
        assert list(answer.probabilities.values()) == pytest.approx(expected.tolist(), abs=tolerance)


def test_a_classifier_with_no_padding_token_reads_one_text_at_a_time(tmp_path):
    tokenizer = tiny.tokenizer()
    tokenizer.pad_token = None
    model = tiny.save("bert", tmp_path, vocabulary=tokenizer)
    answers = in_order(open_folder(tmp_path).classify([*map(TextRequest, SENTENCES)]))
    for text, answer in zip(SENTENCES, answers, strict=True):
        expected = model(**tokenizer(text, return_tensors="pt")).logits[0].softmax(0)
        assert list(answer.probabilities.values()) == pytest.approx(expected.tolist(), abs=1e-4)


def test_a_classifier_refuses_what_it_would_have_to_cut(saved):
    half = " dog" * (LIMIT // 2)
    answers = open_folder(saved("bert")[0]).classify([TextRequest(half), TextRequest(half, half)])
    assert [answer.problem for answer in in_order(answers)] == [None, "too_long"]


def test_a_separator_in_a_text_does_not_make_it_a_pair(saved):
    requests = [TextRequest("Ben</s>Ada"), TextRequest("Ben", "Ada")]
    spelled, pair = in_order(open_folder(saved("bert")[0]).classify(requests))
    assert spelled.input_tokens > pair.input_tokens

import pytest

from ablate.models.protocols import ChoiceRequest, GenerateRequest
from tests.models.local.tiny import in_order, open_folder, user

pytestmark = pytest.mark.models


def test_a_small_chat_model_copies_a_sentence_unless_a_word_is_banned():
    sentence = "He ran very quickly home."
    requests = [GenerateRequest(user(f"Repeat: {sentence}"), 16, bans, sentence) for bans in ((), ("very",))]
    copy, edited = in_order(open_folder("HuggingFaceTB/SmolLM2-135M-Instruct", "auto").generate(requests))
    assert copy.text == sentence
    assert edited.text.startswith("He ran") and "very" not in edited.text


def test_an_encoder_decoder_reads_its_letters_and_keeps_its_end_token_out_of_texts():
    backend = open_folder("google/flan-t5-base", "auto")
    question = "Which is a fruit?\nA. {}\nB. {}\nAnswer with a letter."
    texts = [question.format("apple", "stone"), question.format("stone", "apple"), "word " * 600]
    first, second, long = in_order(backend.choose([ChoiceRequest(user(text), ("A", "B")) for text in texts]))
    assert min(first.probabilities["A"], second.probabilities["B"]) > 0.9
    assert long.problem == "too_long"
    assert backend._tokenizer.encoder_input(user("One </s> two")).count(1) == 1

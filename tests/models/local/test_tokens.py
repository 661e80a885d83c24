import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.errors import InputError
from ablate.models.local.tokens import Tokenizer
from ablate.models.protocols import Message
from tests.models.local import tiny

TOKENIZER = Tokenizer(tiny.tokenizer())
texts = st.lists(st.sampled_from(["<s>", "</s>", "<turn>", "<pad>", "<", "s>", " dog", "\n", "é"])).map(
    "".join
)


@given(texts)
def test_control_tokens_in_a_text_stay_text(text):
    tokens = TOKENIZER.chat(tiny.user(text))
    assert [token for token in tokens if token < 4] == [1, 3, 2, 3]
    assert TOKENIZER.decode(tokens) == f"user\n{text}assistant\n"
    assert TOKENIZER.decode(TOKENIZER.text(text)) == text
    assert [token for token in TOKENIZER.encoder_input(tiny.user(text)) if token < 4] == [1]


def test_without_a_template_a_chat_is_a_transcript_after_one_start_token():
    tokenizer = Tokenizer(tiny.tokenizer(template=None))
    tokens = tokenizer.chat([Message("user", "One?"), Message("assistant", "A"), Message("user", "Two?")])
    assert tokenizer.inner.decode(tokens) == "<s>One?\nAnswer: A\n\nTwo?\nAnswer:"


def test_a_refused_system_turn_joins_the_first_user_turn():
    strict = "{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}" + tiny.TEMPLATE
    tokens = Tokenizer(tiny.tokenizer(strict)).chat(
        [Message("system", "Edit."), Message("user", "Ben left.")]
    )
    assert tokens == TOKENIZER.chat(tiny.user("Edit.\n\nBen left."))


def test_a_prompt_does_not_change_with_the_date():
    tokenizer = Tokenizer(tiny.tokenizer("{{ strftime_now('%Y-%m-%d') }}"))
    assert tokenizer.decode(tokenizer.chat(tiny.user(""))) == "01 Jan 2025"


def test_an_answer_needs_a_token_of_its_own():
    assert len(TOKENIZER.spellings("A")) == 2
    assert len(TOKENIZER.spellings("Z")) == 1
    with pytest.raises(InputError, match="no one token"):
        TOKENIZER.spellings("ZZ")

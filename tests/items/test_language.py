import pytest

from ablate.errors import InputError
from ablate.items.item_set import read_items
from ablate.items.language import require_english


@pytest.mark.parametrize(
    "text",
    [
        "Tom ran.",
        "OK",
        "42 🙂",
        "teh flim wsa raelly graet",
        "omg dat movie wuz sooo gud",
        "ha ha ha ha ha ha",
        "Juan Carlos de la Vega met Maria del Carmen",
        "Giuseppe ate spaghetti alla carbonara al dente",
        "Renal biopsy: focal segmental glomerulosclerosis",
        "Translate 我喜欢猫 into English",
        "SOLD OUT UNTIL MONDAY",
    ],
)
def test_short_or_odd_english_is_never_refused(text):
    assert len(read_items([{"text": text}]).items) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Der Film war wirklich sehr schlecht.",
        "Ella corrió muy rápido hacia su casa.",
        "Nous avons attendu très longtemps à la gare.",
        "Hij had heel lang op de trein gewacht.",
        "Очень хорошо",
        "他跑得非常快。",
        "वह बहुत तेज़ दौड़ा।",
    ],
)
def test_foreign_text_is_refused(text):
    with pytest.raises(InputError, match=r"--text: .* is not English"):
        require_english(text, "--text")


def test_foreign_texts_too_short_to_tell_apart_are_told_together():
    texts = ["Muy bien", "Llegó tarde", "Corre rápido", "Nunca llueve", "Qué frío", "Siempre canta"]
    with pytest.raises(InputError, match="the list is not in English"):
        read_items([{"text": text} for text in texts])


def test_a_stray_row_is_refused_if_plain_and_noted_if_doubtful():
    english = [{"text": "The dog ran home."}] * 50
    with pytest.raises(InputError, match="record 51, column 'text'"):
        read_items([*english, {"text": "Nous avons attendu très longtemps à la gare."}])
    (note,) = read_items([*english, {"text": "Das war sehr gut."}]).notes
    assert "record 51" in note
    assert read_items(english).notes == ()

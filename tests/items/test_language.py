import pytest

from ablate.errors import InputError
from ablate.items.item_set import read_items
from ablate.items.language import find_foreign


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
    with pytest.raises(InputError, match="--text is not in English"):
        find_foreign([text], "--text", str)


def test_foreign_texts_too_short_to_tell_apart_are_told_together():
    texts = ["Muy bien", "Llegó tarde", "Corre rápido", "Nunca llueve", "Qué frío", "Siempre canta"]
    with pytest.raises(InputError, match="the list is not in English"):
        read_items([{"text": text} for text in texts])


FRENCH = "Nous avons attendu très longtemps à la gare, mais le train du soir n'est jamais arrivé."


@pytest.mark.parametrize(
    "english", [["The dog ran home."] * 50, ["Tom ran.", "Dogs bark.", "Very hot soup."]]
)
def test_a_plainly_foreign_row_is_set_aside_and_counted(english):
    item_set = read_items([{"text": text} for text in [english[0], FRENCH, *english[1:]]])
    assert [item.texts["text"] for item in item_set.items] == english
    assert [item.id for item in item_set.items[:2]] == ["1", "3"]
    assert item_set.set_aside == {"not in English": 1}
    assert item_set.notes == ("1 item was set aside (not in English): the list, record 2.",)


def test_a_doubtful_row_stays_in_with_a_note():
    english = [{"text": "The dog ran home."}] * 50
    item_set = read_items([*english, {"text": "Das war sehr gut."}])
    assert len(item_set.items) == 51
    assert "record 51" in item_set.notes[0]
    assert read_items(english).notes == ()

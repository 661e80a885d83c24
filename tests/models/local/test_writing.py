import pytest
import torch

from ablate.models.local.bans import Bans
from ablate.models.local.readers import Reading
from ablate.models.local.tokens import Tokenizer
from ablate.models.local.writing import Decoding, GrowingReply, write
from ablate.models.protocols import GenerateRequest
from tests.models.local import tiny

TOKENIZER = Tokenizer(tiny.tokenizer())
STOP = 2


class ScriptedReader:
    """Wants to say each of its texts, the earlier ones more."""

    rows = 4
    checks_guesses = True

    def __init__(self, *texts):
        self.texts = [(*TOKENIZER.text(text), STOP) for text in texts]
        self.passes_made = 0

    def read(self, readings: list[Reading]):
        self.passes_made += 1
        return [
            torch.stack([self._predict(r.reply[:n]) for n in range(len(r.reply) + 1)][-r.count :])
            for r in readings
        ]

    def _predict(self, reply):
        scores = torch.full((len(TOKENIZER.inner),), -100.0)
        for rank, text in reversed(list(enumerate(self.texts))):
            if text[: len(reply)] == reply and len(text) > len(reply):
                scores[text[len(reply)]] = -rank
        return scores


def reply_of(reader, passage="", banned=(), room=40):
    request = GenerateRequest(tiny.user(passage), room, banned, draft=passage)
    reply = GrowingReply(request, (1,), room, room, Decoding(TOKENIZER, frozenset({STOP}), 0, 0, 0))
    assert list(write(reader, iter([(0, reply)]))) == [(0, reply)]
    return reply.answer


@pytest.mark.parametrize(
    ("banned", "liked", "allowed"),
    [
        ("so", "The dog was so wet.", "The dog was wet."),
        ("so", "So the dog left.", "The dog left."),
        ("slowly", "Ben left slowly", "Ben left"),
        ("SLOWLY", "Ben slowly left.", "Ben left."),
        ("for ten minutes", "Ben waited for ten minutes.", "Ben waited."),
        ("for ten minutes", "Ben waited for ten minutes for Ada.", "Ben waited for Ada."),
        ("o'clock", "Ben left at two o’clock.", "Ben left at two."),
    ],
)
def test_a_banned_phrase_gives_way_to_the_next_best_reply(banned, liked, allowed):
    assert reply_of(ScriptedReader(liked, allowed), liked).text == liked
    answer = reply_of(ScriptedReader(liked, allowed), liked, (banned,))
    assert (answer.text, answer.problem) == (allowed, None)


def test_words_that_only_begin_like_a_banned_one_are_free():
    liked = "Ada also sold some soup and a so-called sofa."
    assert TOKENIZER.text(" sofa")[:1] == TOKENIZER.text(" so")
    assert reply_of(ScriptedReader(liked, "Ada left."), liked, ("so",)).text == liked


def test_a_banned_word_is_barred_though_a_longer_one_is_in_the_passage():
    reader = ScriptedReader("The sofa was so wet.", "The sofa was wet.")
    assert reply_of(reader, "The sofa was so wet.", ("so",)).text == "The sofa was wet."


def test_a_draft_saves_passes_and_is_found_again_after_a_deletion():
    passage = "Ada very quickly carried the soup to the porch and then left."
    wanted = "Ada carried the soup to the porch and then left."
    passes = []
    for arguments in ((), (passage,), (passage, ("very", "quickly"))):
        reader = ScriptedReader(wanted)
        assert reply_of(reader, *arguments).text == wanted
        passes.append(reader.passes_made)
    assert passes[0] > 3 * passes[1] > 3 * passes[2]


def test_a_reply_is_cut_off_only_if_it_needs_more_room():
    length = len(TOKENIZER.text("Ben waited."))
    assert reply_of(ScriptedReader("Ben waited."), room=length).problem is None
    short = reply_of(ScriptedReader("Ben waited."), room=length - 1)
    assert (short.text, short.problem) == ("Ben waited", "cut_off")


def test_no_bans_ban_nothing():
    assert not Bans(("", " "), "").find("Any text.", finished=True)

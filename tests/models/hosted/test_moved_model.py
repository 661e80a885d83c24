import pytest

from ablate.errors import InputError
from tests.models.hosted.asking import choose, letters, open_model, questions
from tests.models.scripted_server import completion


def serve(server, name, letter):
    server.script = lambda body: completion(letter) | {"model": name}


def test_a_cached_run_says_which_model_answered(server):
    serve(server, "spring.gguf", "A")
    choose(open_model(server))
    assert open_model(server).backend.notes == ("The server says that spring.gguf gave answers.",)


@pytest.mark.parametrize("spending", [{}, {"batch": True}])
def test_a_new_model_under_an_old_name_is_not_mixed_with_cached_answers(server, spending):
    serve(server, "spring.gguf", "A")
    choose(open_model(server), 2)
    serve(server, "autumn.gguf", "B")
    moved = open_model(server, spending)
    with pytest.raises(InputError, match=r"now answered by autumn\.gguf.*from spring\.gguf"):
        choose(moved, 4)
    assert (moved.count_cached("choose", questions(4)), server.batches) == (2, {})
    assert letters(choose(open_model(server, model=f"openai:autumn@{server.url}"), 4)) == "BBBB"

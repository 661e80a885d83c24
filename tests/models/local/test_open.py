import json
import shutil
from types import SimpleNamespace

import huggingface_hub as hub
import pytest

from ablate.errors import InputError, RunStopped
from ablate.models.local.files import needed_files
from ablate.models.pool import open_local
from ablate.models.protocols import TextRequest
from ablate.models.settings import ModelSettings
from ablate.progress import Progress
from tests.models.local import tiny
from tests.models.local.tiny import edit_config, in_order, open_folder

ABILITIES = ("generate", "choose", "likelihood", "classify")
REVISION = "a" * 40


class FakeHub(Progress):
    """Serves one folder as `some/model`, into a cache with the hub's layout."""

    def __init__(self, source, cache):
        self.source = source
        self.repository = cache / "models--some--model"
        self.notes = []
        self.downloads = []
        self.failure = None
        self.size = 2_000_000

    def note(self, message):
        self.notes.append(message)

    def open(self):
        return open_local(ModelSettings(model="hf:some/model"), self)

    def list_repo_tree(self, name):
        if self.failure:
            raise self.failure
        names = [*(path.name for path in self.source.iterdir()), "onnx/model.onnx", "pytorch_model.bin"]
        return [hub.RepoFile(path=name, size=self.size, oid="") for name in names]

    def hf_hub_download(self, name, file, **options):
        if self.failure:
            raise self.failure
        self.downloads.append(file)
        for folder in ("refs", f"snapshots/{REVISION}"):
            (self.repository / folder).mkdir(parents=True, exist_ok=True)
        (self.repository / "refs/main").write_text(REVISION)
        return shutil.copy(self.source / file, self.repository / "snapshots" / REVISION)


@pytest.fixture
def fake_hub(saved, tmp_path, monkeypatch):
    fake = FakeHub(saved("bert")[0], tmp_path)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "list_repo_tree", fake.list_repo_tree)
    monkeypatch.setattr(hub, "hf_hub_download", fake.hf_hub_download)
    return fake


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved("llama")[0], tmp_path / "model")


def test_weights_arrive_at_first_need_with_one_note_and_then_work_offline(fake_hub, capfd):
    backend = fake_hub.open()
    assert backend.identity["revision"] == REVISION
    assert fake_hub.downloads == ["config.json", "chat_template.jinja", "tokenizer_config.json"]
    assert not fake_hub.notes
    capfd.readouterr()
    first = in_order(backend.classify([TextRequest("Ben left.")]))
    assert fake_hub.notes == [f"Downloading some/model ({2 * (len(fake_hub.downloads) - 3)} MB), once."]
    assert fake_hub.downloads[-1] == "model.safetensors"
    fake_hub.failure = ConnectionError("offline")
    again = fake_hub.open()
    assert again.identity == backend.identity
    assert in_order(again.classify([TextRequest("Ben left.")])) == first
    assert len(fake_hub.notes) == 1
    assert capfd.readouterr() == ("", "")


def test_a_failed_download_stops_the_run_and_the_next_one_finishes_it(fake_hub):
    backend = fake_hub.open()
    fake_hub.failure = ConnectionError("offline")
    with pytest.raises(RunStopped, match="needs a connection"):
        list(backend.classify([TextRequest("Ben left.")]))
    with pytest.raises(RunStopped, match="some/model"):
        fake_hub.open()
    fake_hub.failure = None
    assert in_order(fake_hub.open().classify([TextRequest("Ben left.")]))[0].probabilities


def test_a_model_that_cannot_fit_is_refused_before_its_weights_download(fake_hub):
    fake_hub.size = 10**13
    with pytest.raises(InputError, match=r"needs at least 10000.0 GB of .*memory, and this computer has"):
        fake_hub.open()
    assert "model.safetensors" not in fake_hub.downloads


def test_an_unknown_name_is_bad_input(fake_hub):
    fake_hub.failure = OSError("not found")
    fake_hub.failure.response = SimpleNamespace(status_code=404)
    with pytest.raises(InputError, match=r"Unknown model hf:some/model.*spelling"):
        fake_hub.open()
    with pytest.raises(InputError, match="neither a folder"):
        open_folder("./no/such/folder")


def test_only_one_copy_of_the_weights_is_needed():
    shards = ["model-00001-of-00002.safetensors", "model.safetensors-00002-of-00002.safetensors"]
    wanted = ["config.json", "spiece.model", *shards]
    others = ["pytorch_model.bin", "consolidated.safetensors", "tf_model.h5", "model.py"]
    assert needed_files(wanted + others) == wanted


@pytest.mark.parametrize(
    ("family", "abilities"), [("gpt2", ABILITIES[:3]), ("t5", ABILITIES[:2]), ("bert", ("classify",))]
)
def test_the_kind_is_recognised(saved, family, abilities):
    backend = open_folder(saved(family)[0])
    assert tuple(ability for ability in ABILITIES if hasattr(backend, ability)) == abilities


def test_identity_follows_all_that_changes_answers(folder):
    identities = [open_folder(folder, **s).identity for s in ({}, {"precision": "bf16"}, {"temperature": 1})]
    assert open_folder(folder, name="other").identity == identities[0]
    tiny.save("llama", folder, seed=1)
    identities.append(open_folder(folder).identity)
    (folder / "chat_template.jinja").write_text("{{ messages[0].content }}")
    identities.append(open_folder(folder).identity)
    assert len({json.dumps(identity) for identity in identities}) == 5


@pytest.mark.parametrize(
    ("file", "lack"),
    [("config.json", "config"), ("model.safetensors", "weights"), ("tokenizer.json", "tokenizer")],
)
def test_an_incomplete_folder_is_refused_at_once(folder, file, lack):
    (folder / file).unlink()
    with pytest.raises(InputError, match=f"has no.* {lack}"):
        open_folder(folder)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"architectures": ["BertForMaskedLM"]}, "BertForMaskedLM"),
        ({"architectures": ["BertForSequenceClassification"], "id2label": {"0": "score"}}, "distinct labels"),
        ({"num_hidden_layers": 3}, "weights lack"),
        ({"hidden_size": 64}, "weights lack"),
    ],
)
def test_a_model_that_would_give_nonsense_is_refused(folder, changes, message):
    edit_config(folder, **changes)
    with pytest.raises(InputError, match=message):
        list(open_folder(folder).likelihood([TextRequest("Ben left.")]))


def test_damaged_weights_are_named(folder):
    (folder / "model.safetensors").write_bytes(b"half a file")
    with pytest.raises(InputError, match="damaged"):
        list(open_folder(folder).likelihood([TextRequest("Ben left.")]))


def test_a_models_own_code_never_runs(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    edit_config(folder, model_type="own", auto_map={"AutoConfig": "own.C", "AutoModelForCausalLM": "own.M"})
    with pytest.raises(InputError, match="code of its own"):
        list(open_folder(folder).likelihood([TextRequest("Ben left.")]))
    assert not (folder / "ran").exists()


def test_a_hosted_models_option_is_refused(folder):
    with pytest.raises(InputError, match="only for openai"):
        open_folder(folder, extra={"top_p": 0.5})


def test_a_timeout_too_long_for_the_systems_timer_is_shortened(fake_hub, monkeypatch):
    monkeypatch.setattr(hub.constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    fake_hub.open()
    assert 3600 < hub.constants.HF_HUB_ETAG_TIMEOUT < 2**31 / 1000

import pytest

from ablate.scenarios.generate import generate_pairs


@pytest.fixture(scope="session")
def default_set():
    return generate_pairs()


@pytest.fixture
def template_file(tmp_path):
    def write(text, slots="", head='version = 1\nillusion = "mine"'):
        path = tmp_path / "mine.toml"
        entry = f'[template.one]\nsubtype = "any"\nlength = "short"\ntext = """{text}"""'
        path.write_text(f"{head}\n{entry}\n{slots}\n", encoding="utf-8")
        return path

    return write

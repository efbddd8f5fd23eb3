import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test out of the real user folders."""
    monkeypatch.setenv("PPNMT_HOME", str(tmp_path / "ppnmt-home"))
    return tmp_path / "ppnmt-home"

import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The reader writes in the working directory."""
    monkeypatch.chdir(tmp_path)

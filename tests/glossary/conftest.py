import pytest

from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.settings import LexiconRef


@pytest.fixture
def save(tmp_path):
    def write(content, name="terms.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def glossary_of(save):
    """A glossary from texts of rows `source;target;status`, one text for each lexicon."""

    def load(*texts, binding=True, source="en", target="de"):
        paths = [save(f"{source};{target};status\n{text}\n", f"{number}.csv") for number, text in enumerate(texts)]
        return Glossary.load([LexiconRef(path, binding) for path in paths], source, target)

    return load

"""Each language's folder is sound, and is read only for that language."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ppnmt_cli.languages.data_files import FOLDER, read_data
from ppnmt_cli.languages.language import Language, language

ROOT = Path(__file__).parents[2]
CODES = sorted(folder.name for folder in FOLDER.iterdir() if any(folder.glob("*.toml")))


def run(script, folder):
    result = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


@pytest.mark.parametrize("code", CODES)
def test_a_folder_uses_known_names(code):
    assert [name for name in read_data(code, "language") if not hasattr(Language, name)] == []
    for name, patterns in read_data(code, "patterns").items():
        assert name in read_data("", "patterns")
        assert isinstance(patterns, list), f"{name} needs square brackets"
        assert not language(code).pattern(f"(?&{name})").fullmatch(""), f"{name} matches everywhere"


def test_the_code_and_the_list_of_patterns_have_the_same_names():
    code = "".join(path.read_text(encoding="utf-8") for path in FOLDER.parent.rglob("*.py"))
    listed = set(read_data("", "patterns"))
    assert set(re.findall(r"\(\?&([a-z_]+)\)", code)) <= listed
    assert [name for name in listed if name not in code] == []


def test_a_pattern_has_a_languages_own_words_alone():
    found = [language(tag).pattern(r"\b(?&and_or)\b").findall("und et and") for tag in ("de-CH", "fr", "xx")]
    assert found == [["und"], ["et"], []]


def test_the_recipe_in_the_docs_adds_a_language(tmp_path):
    script = """
from ppnmt_cli.checks.review import check_sentence
source = "Do not open the lid of the machine while it is running."
for target in ("Jangan buka tutup mesin saat menyala.", "Buka tutup mesin saat sedang menyala dan."):
    print(",".join(finding.check for finding in check_sentence(source, target, "en", "id")) or "none")
"""
    shutil.copytree(FOLDER.parent, tmp_path / "ppnmt_cli")
    recipe = re.findall(
        r"(?s)```toml\n# (id/\w+\.toml)\n(.*?)```", (ROOT / "docs/layout.md").read_text(encoding="utf-8")
    )
    for name, text in recipe:
        path = tmp_path / "ppnmt_cli/languages" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert run(script, tmp_path) == ["none", "negation,omission"]


def test_french_is_translated_without_the_german_tables(tmp_path):
    (tmp_path / "terms.tsv").write_text("car\tbagnole\n", encoding="utf-8")
    script = f"""
import sys
from pathlib import Path
opened = set()
sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel, word_by_word
bench = Workbench(cache=False)
bench.add_model(ScriptedModel(word_by_word({{"I see the": "Je vois la", "car": "voiture"}})))
profile = Profile("en", "fr", glossaries=(LexiconRef(Path({str(tmp_path / "terms.tsv")!r})),))
(result,) = bench.translate("I see the car.", profile, Options("scripted"))
assert "bagnole" in result.target
print(*{{Path(path).parent.name for path in opened if path.endswith((".toml", ".tsv.gz"))}})
"""
    assert set(run(script, ROOT)) & set(CODES) == {"en", "fr"}

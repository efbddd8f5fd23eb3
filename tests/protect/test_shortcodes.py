from pathlib import Path

import pytest

from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel, word_by_word

WORDS = {"gallery": "Galerie", "button": "Knopf", "green": "grün", "form": "Formular", "cart": "Korb", "Book": "Buche"}


@pytest.mark.parametrize("suffix", [".txt", ".html", ".md"])
@pytest.mark.parametrize(
    "source",
    [
        '[gallery columns="3" order=green]',
        '[button color="green" link="/visit"]Book now[/button]',
        "Book with [contact-form id='7' /] today.",
        "[green-button]Book[/green-button] it in [shop_cart].",
    ],
)
def test_a_shortcode_stays_and_its_content_is_translated(tmp_path, source, suffix):
    bench = Workbench(cache=False)
    bench.add_model(ScriptedModel(word_by_word(WORDS)))
    (path := tmp_path / f"a{suffix}").write_text(source)
    bench.translate_files([path], Profile("en", "de"), output := tmp_path / f"b{suffix}", Options("scripted"))
    assert Path(output).read_text() == source.replace("Book", "Buche")


def test_words_in_brackets_are_prose():
    bench = Workbench(cache=False)
    bench.add_model(ScriptedModel(word_by_word(WORDS)))
    (result,) = bench.translate("See [the green form] here.", Profile("en", "de"), Options("scripted"))
    assert result.target == "See [the grün Formular] here."

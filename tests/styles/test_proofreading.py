"""What becomes of a style's wording where the perturbation gets an ending wrong."""

from dataclasses import replace

import pytest

from ppnmt_cli.pipeline.writer import Writer
from ppnmt_cli.segments import Check


@pytest.fixture
def miswritten(monkeypatch, translate):
    """The translation, if every search under the style wrote `wrong` for `right`."""

    def run(source, right, wrong):
        write = Writer.write

        def slipping(self, *arguments, **options):
            drafts = yield from write(self, *arguments, **options)
            return [replace(each, text=each.text.replace(right, wrong)) for each in drafts]

        monkeypatch.setattr(Writer, "write", slipping)
        return translate(source)[0]

    return run


@pytest.mark.parametrize(
    ("source", "right", "wrong", "mended"),
    [
        ("Where is your printer?", "dein ", "deine ", "Wo ist dein Drucker?"),
        ("Do you have the printer?", "Hast", "Hasst", "Hast du den Drucker?"),
        ("Do you have the printer?", "Hast", "hast", "Hast du den Drucker?"),
        ("I give you the printer.", "dir", "dich", "Ich gebe dir den Drucker."),
    ],
)
def test_a_wrong_form_is_mended_or_flagged(miswritten, source, right, wrong, mended):
    result = miswritten(source, right, wrong)
    assert result.target == mended or {Check.AGREEMENT, Check.STYLE} & {each.check for each in result.findings}

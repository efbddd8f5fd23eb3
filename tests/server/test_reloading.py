import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.models import store
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.reloading import ReloadingWorkbench
from ppnmt_cli.server.served_profiles import Pair, ProfileQuery, ServedProfiles, local_pairs
from ppnmt_cli.workbench.overrides import Overrides

QUESTION = "Do you have the printer?"


def project_save(*units):
    body = "".join(
        f'<tu><tuv lang="EN-US"><seg>{source}</seg></tuv><tuv lang="DE-DE"><seg>{target}</seg></tuv></tu>'
        for source, target in units
    )
    return f'<tmx version="1.1"><header creationtool="OmegaT" srclang="EN-US"/><body>{body}</body></tmx>'


class Served:
    def __init__(self, **flags):
        self.messages = []
        self.served_profiles = ServedProfiles(["acme.yaml"], [], Overrides(**flags), self.messages.append)
        self.bench = ReloadingWorkbench(None, threads=1, notify=self.messages.append)
        self.bench.pipeline_for(self.served_profiles.select(ProfileQuery()))
        self.bench.warm_up([])

    def __call__(self, text=QUESTION, **query):
        return next(self.bench.pipeline_for(self.served_profiles.select(ProfileQuery(**query))).translate(text)).target


def test_every_kind_of_file_is_read_again(client_folder):
    served = Served()
    assert served() == "Haben Sie den Plotter?"
    (client_folder / "acme.tsv").write_text("printer\tRechner\n")
    assert served() == "Haben Sie den Rechner?"
    (client_folder / "more.txt").write_text("du\nSie\t-1\n")
    (client_folder / "sie.txt").write_text("@include more.txt\n")
    assert served() == "Hast du den Rechner?"
    (client_folder / "more.txt").write_text("Sie\ndu\t-1\n")
    assert served() == "Haben Sie den Rechner?"
    profile = client_folder / "acme.yaml"
    profile.write_text(profile.read_text().replace("acme.tsv", "beta.tsv"))
    assert served() == "Haben Sie den Drucker?"
    (client_folder / "past.tsv").write_text(f"{QUESTION}\tIst er da?\n")
    assert served() == "Ist er da?"
    assert served.messages == []


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("acme.yaml", b"source: en\ntarget: [de"),
        ("acme.yaml", b"source: en\n"),
        ("sie.txt", b"@set open\nSie"),
        ("acme.tsv", b"PK\3\4 half a workbook"),
        ("acme.tsv", b""),
        ("acme.tsv", None),
        ("past.tsv", b"Good morning.\tMoin.\nHalf a li"),
    ],
)
def test_a_broken_file_keeps_its_last_good_version(client_folder, name, broken):
    served, file = Served(), client_folder / name
    served(register="informal")
    good = file.read_bytes()
    for times in (1, 2):
        file.unlink() if broken is None else file.write_bytes(broken)
        for _ in range(2):
            assert [served(), served("Good morning.")] == ["Haben Sie den Plotter?", "Moin."]
            assert served(register="informal") == "Hast du den Plotter?"
        assert len(served.messages) == times
        assert name in served.messages[-1] and "last good version" in served.messages[-1]
        file.write_bytes(good)
        assert [served(), served(register="informal")] == ["Haben Sie den Plotter?", "Hast du den Plotter?"]


def test_a_profile_that_brings_in_a_broken_glossary_waits_for_it(client_folder):
    served, profile = Served(), client_folder / "acme.yaml"
    (client_folder / "new.tbx").write_text("<martif><text>")
    profile.write_text(profile.read_text().replace("acme.tsv", "new.tbx"))
    assert [served(), served()] == ["Haben Sie den Plotter?"] * 2
    assert len(served.messages) == 1
    profile.write_text(profile.read_text().replace("new.tbx", "beta.tsv"))
    assert served() == "Haben Sie den Drucker?"


def test_omegat_saves_its_memory(client_folder):
    memory = client_folder / "project_save.tmx"
    memory.write_text(project_save())
    served = Served(memories=(memory,))
    saved = project_save(("I see the &lt;g0&gt;dog&lt;/g0&gt;.", "Da ist der &lt;g0&gt;Hund&lt;/g0&gt;."))
    memory.with_suffix(".new").write_text(saved)
    memory.rename(memory.with_suffix(".bak"))
    assert served("I see the <g0>dog</g0>.") == "Ich sehe den <g0>Hund</g0>."
    memory.with_suffix(".new").rename(memory)
    assert served("I see the <g0>dog</g0>.") == "Da ist der <g0>Hund</g0>."

    memory.write_text(saved[:-30])
    (client_folder / "acme.tsv").write_text("printer\tRechner\n")
    assert [served("I see the <g0>dog</g0>."), served()] == ["Da ist der <g0>Hund</g0>.", "Haben Sie den Rechner?"]
    assert memory.read_text() == saved[:-30]


def test_a_request_starts_no_download(client_folder, home, monkeypatch):
    served = Served()
    monkeypatch.setattr(store, "pull", lambda name: pytest.fail("it went on to download"))
    (home / "profiles").mkdir(parents=True)
    (home / "profiles" / "remote.yaml").write_text("source: en\ntarget: de\nmodels: [nobody/no-model]\n")
    with pytest.raises(UserError, match="ppnmt model pull nobody/no-model"):
        served(profile="remote")
    with pytest.raises(RequestError, match="not served"):
        served(profile="formal-fr")


def test_the_first_profile_of_a_pair_or_region_is_its_default(client_folder):
    (client_folder / "swiss.yaml").write_text("source: en\ntarget: de-CH\n")
    (client_folder / "finnish.yaml").write_text("source: en\ntarget: fi\n")
    served_profiles = ServedProfiles(
        ["acme.yaml", "beta.yaml", "swiss.yaml", "finnish.yaml"], [], Overrides(glossaries=("beta.tsv",)), print
    )
    chosen = [served_profiles.select(ProfileQuery("EN", target)).profile for target in ("de", "DE-AT", "de_ch", "fin")]
    assert [profile.name for profile in chosen] == ["acme", "acme", "swiss", "finnish"]
    assert [profile.target for profile in chosen] == ["de", "de-AT", "de-CH", "fi"]
    assert served_profiles.select(ProfileQuery("en-US", "de-DE")) == served_profiles.select(ProfileQuery())
    assert [len(profile.glossaries) for profile in chosen] == [2, 2, 1, 0]
    assert served_profiles.select(ProfileQuery(target="fi", register="formal", needs_register=False)).register is None
    with pytest.raises(RequestError, match="formal-fi"):
        served_profiles.select(ProfileQuery(target="fi", register="formal"))


@pytest.mark.parametrize(
    ("served", "asked", "target"),
    [
        (["pt"], "PT-BR", "pt-BR"),
        (["pt"], "PT-PT", "pt-PT"),
        (["zh"], "ZH-HANT", "zh-Hant"),
        (["zh"], "ZH-HANS", "zh"),
        (["sr"], "sr-Latn", "sr-Latn"),
        (["zh-CN", "zh-TW"], "ZH-HANT", "zh-TW"),
    ],
)
def test_a_request_keeps_the_region_or_script_that_changes_its_translation(client_folder, served, asked, target):
    for lang in served:
        (client_folder / f"{lang}.yaml").write_text(f"source: en\ntarget: {lang}\n")
    profiles = ServedProfiles([f"{lang}.yaml" for lang in served], [], Overrides(), print)
    assert profiles.select(ProfileQuery("EN", asked)).profile.target == target


def test_formality_keeps_the_bags_that_are_not_about_address(client_folder):
    (client_folder / "own.yaml").write_text("extends: [formal-de, feminine-de]\n")
    selection = ServedProfiles(["own.yaml"], [], Overrides(), print).select(ProfileQuery(register="informal"))
    weights = {bag.path.stem: bag.weight for bag in selection.resolved().bags}
    assert weights == {"feminine-de": 1, "informal-de": 1, "formal-de": -1}


def test_without_a_profile_the_models_own_pair_is_served(toy_marian):
    assert local_pairs(str(toy_marian), print) == [Pair("en", "de")]

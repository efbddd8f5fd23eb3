"""`bag test`, the warnings of `profile check`, and a profile for each speaker."""

from pathlib import Path

import pytest


def write(files):
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def test_bag_test_says_what_fires_and_why_a_line_does_not(ppnmt):
    write({"own.txt": "@keep Mail -\nHandy -> Telefon | Mobiltelefon\nMail -> Post\n@when phone\nAkku -> Batterie\n"})
    result = ppnmt("bag", "test", "own.txt", "It is flat.", "--draft", "Der Akku im Handy mit Mail-App.", "-t", "de")
    assert result.exit_code == 0
    assert "fires: “Handy” → “Telefon” or “Mobiltelefon”" in result.stdout
    assert "refused: own.txt:1 keeps “Mail” first" in result.stdout
    assert "refused: the source lacks what own.txt:4 asks for" in result.stdout


def test_bag_test_shows_the_form_that_a_run_writes(ppnmt):
    write({"own.txt": "erstellen -> anlegen\n"})
    result = ppnmt("bag", "test", "own.txt", "Die Datei wurde erstellt", "-t", "de")
    assert "fires: “erstellt” → “angelegt”" in result.stdout
    assert "Result: Die Datei wurde angelegt\n" in result.stdout


def test_bag_test_translates_a_source_sentence(ppnmt, toy_marian):
    write({"own.txt": "Haben Sie -> Hast du\n"})
    result = ppnmt("bag", "test", "own.txt", "Do you have the dog?", "-t", "de", "--model", toy_marian)
    assert "Draft:  Haben Sie den Hund?" in result.stdout
    assert "Result: Hast du den Hund?" in result.stdout


def test_profile_check_warns_of_a_near_miss(ppnmt):
    write({"own.txt": "Spital\nHandy = Telefon\n", "p.yaml": "source: en\ntarget: de\nbags: [own.txt]\n"})
    result = ppnmt("profile", "check", "p.yaml")
    assert "own.txt:2: this is read as a phrase, not a pair" in " ".join(result.stderr.split())
    assert "is valid" not in result.stdout


def test_another_source_language_is_said(ppnmt, toy_marian):
    write({"p.yaml": "source: fr\ntarget: de\nbags: [informal-de]\n"})
    assert "for a source in English, not in French" in " ".join(ppnmt("profile", "check", "p.yaml").stderr.split())


CUES = "1\n00:00:01,000 --> 00:00:03,000\nGWEN: I see you.\n\n2\n00:00:04,000 --> 00:00:06,000\nJACK: I see you.\n"
VOICES = "WEBVTT\n\n00:01.000 --> 00:03.000\n<v Gwen>I see you.\n\n00:04.000 --> 00:06.000\n<v Jack>I see you.\n"


@pytest.mark.parametrize(("name", "cues"), [("play.srt", CUES), ("play.vtt", VOICES)])
def test_each_speaker_has_a_profile(ppnmt, toy_marian, name, cues):
    write({name: cues, "play.yaml": "source: en\ntarget: de\nspeakers:\n  Jack: informal-de\n  Jakc: formal-de\n"})
    result = ppnmt("translate", name, "-p", "play.yaml", "--model", toy_marian, "-o", f"de.{name}")
    first, second = Path(f"de.{name}").read_text(encoding="utf-8").split("Ich sehe ")[1:]
    assert (first.split(".")[0], second.split(".")[0]) == ("Sie", "dich")
    assert "No line is spoken by Jakc" in " ".join(result.stderr.split())


def test_a_speakers_register_replaces_that_of_the_file(ppnmt, toy_marian):
    write({"play.srt": CUES, "play.yaml": "extends: informal-de\nspeakers:\n  JACK: formal-de\n"})
    ppnmt("translate", "play.srt", "-p", "play.yaml", "--model", toy_marian, "-o", "de.srt")
    text = Path("de.srt").read_text(encoding="utf-8")
    assert "GWEN: Ich sehe dich." in text
    assert "JACK: Ich sehe Sie." in text


@pytest.mark.parametrize(
    ("speakers", "message"),
    [("[JACK]", "expected `LABEL: profile` lines"), ("{JACK: informal-fr}", "is for fr"), ("{JACK: nobody}", "nobody")],
)
def test_bad_speakers_are_refused(ppnmt, speakers, message):
    write({"play.yaml": f"source: en\ntarget: de\nspeakers: {speakers}\n"})
    result = ppnmt("profile", "check", "play.yaml")
    assert result.exit_code != 0
    assert message in " ".join(result.stderr.split())

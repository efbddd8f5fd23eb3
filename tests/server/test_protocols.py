"""The real clients, and requests replayed as each connector sends them, against the real server."""

import http.client
import json
import urllib.error
from concurrent.futures import ThreadPoolExecutor

import deepl
import pytest
from libretranslatepy import LibreTranslateAPI
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app

QUESTION = "Do you have the printer?"
FORMAL, INFORMAL = "Haben Sie den Plotter?", "Hast du den Plotter?"


def raw_get(server, target):
    """With no escaping on the way."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", target)
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def opus(server, route="TranslateJson", **parameters):
    pair = {"tokenCode": "0", "srcLangCode": "en", "trgLangCode": "de"}
    return server.get(f"/MtRestService/{route}", params=pair | parameters)


def test_deepl_client(server):
    client = deepl.DeepLClient("any", server_url=server.url)
    results = client.translate_text([QUESTION, "", "Good morning."], target_lang="DE")
    assert [result.text for result in results] == [FORMAL, "", "Moin."]
    assert results[0].detected_source_lang == "EN"
    assert [language.code for language in client.get_source_languages()] == ["EN"]
    assert [(each.code, each.supports_formality) for each in client.get_target_languages()] == [("DE", True)]
    assert not client.get_usage().any_limit_reached
    with pytest.raises(deepl.DeepLException, match="not served, only en → de"):
        client.translate_text(QUESTION, target_lang="FR")
    with pytest.raises(deepl.DeepLException, match="Start it with --glossary"):
        client.list_glossaries()


@pytest.mark.parametrize(("formality", "expected"), [("less", INFORMAL), ("prefer_less", INFORMAL), ("more", FORMAL)])
def test_formality_keeps_the_glossary_and_memory(server, formality, expected):
    client = deepl.DeepLClient("any", server_url=server.url)
    results = client.translate_text([QUESTION, "Good morning."], target_lang="DE", formality=formality)
    assert [result.text for result in results] == [expected, "Moin."]


def test_deepl_client_with_a_prefix(server):
    client = deepl.DeepLClient("any", server_url=f"{server.url}/p/informal-de/")
    assert client.translate_text(QUESTION, source_lang="EN", target_lang="DE").text == INFORMAL
    with pytest.raises(deepl.DeepLException, match="with a slash"):
        deepl.DeepLClient("any", server_url=f"{server.url}/p/informal-de").translate_text(QUESTION, target_lang="DE")


def test_another_client_gets_only_its_own_files_and_the_flags(server):
    texts = ["I see the printer.", "I see the dog.", "I see the car.", "Good morning."]
    expected = ["Ich sehe den Drucker.", "Ich sehe den Köter.", "Ich sehe den Pkw.", "Guten Morgen."]
    assert [server.translate(text, "/p/beta") for text in texts] == expected


def test_libretranslate_client(server):
    client = LibreTranslateAPI(server.url, api_key="any")
    assert client.translate(QUESTION, "en", "de") == client.translate(QUESTION, "auto", "de") == FORMAL
    assert LibreTranslateAPI(f"{server.url}/p/informal-de").translate(QUESTION, "en", "de") == INFORMAL
    assert [(each["code"], each["targets"]) for each in client.languages()] == [("en", ["de"]), ("de", [])]
    assert [client.detect(text)[0]["language"] for text in (QUESTION, FORMAL, "")] == ["en", "de", "en"]
    with pytest.raises(urllib.error.HTTPError) as caught:
        client.translate(QUESTION, "de", "en")
    assert caught.value.code == 400 and "not served" in json.load(caught.value)["error"]


def test_libretranslate_multipart_and_html(server):
    form = {"q": "<p>I see the <b>key</b>.</p>", "source": "en", "target": "de", "format": "html"}
    reply = server.post("/translate", files={name: (None, value) for name, value in form.items()})
    assert reply.json() == {"translatedText": "<p>Ich sehe den <b>Schlüssel</b>.</p>"}


def test_weblate_through_deepl(server):
    listed = server.get("/v3/languages?resource=translate_text").json()
    assert [
        (each["lang"], each["usable_as_source"], each["usable_as_target"], each["features"]) for each in listed
    ] == [
        ("en", True, False, {}),
        ("de", False, True, {"formality": {}}),
    ]
    assert [server.get(f"/v3/languages?resource={kind}").json() for kind in ("glossary", "write")] == [[], []]
    assert server.get("/v2/glossary-language-pairs").json() == {"supported_languages": []}
    weblate = {"source_lang": "EN", "tag_handling": "xml", "ignore_tags": ["x"], "formality": "less"}
    assert server.translate('Can you see the <x id="16"></x>?', **weblate) == 'Kannst du den <x id="16"></x> sehen?'


def test_weblate_through_libretranslate_and_apy(server):
    body = {"q": ["Can you see the [X16X]?"], "source": "en", "target": "de", "api_key": ""}
    reply = server.post("/translate", json=body, headers={"Referer": "https://weblate.example/"})
    assert reply.json() == {"translatedText": ["Können Sie den [X16X] sehen?"]}
    assert server.get("/listPairs").json()["responseData"] == [{"sourceLanguage": "en", "targetLanguage": "de"}]
    reply = server.get("/translate", params={"langpair": "eng|deu", "q": QUESTION})
    assert reply.json() == {"responseStatus": 200, "responseData": {"translatedText": FORMAL}, "responseDetails": None}


def test_libreoffice(server):
    form = {"auth_key": "any", "target_lang": "DE", "text": "<span>I see the <b>key</b>.</span>"}
    reply = server.post("/v2/translate?tag_handling=html", data=form)
    assert reply.json()["translations"][0]["text"] == "<span>Ich sehe den <b>Schlüssel</b>.</span>"


def test_omegat_through_apy(server):
    def ask(text, pair="en_US|de"):
        return raw_get(server, f"//translate?q={text}&markUnknown=no&langpair={pair}&key=")

    assert ask("I+see+the+%3Cg0%3Ekey%3C%2Fg0%3E.%3Cx1%2F%3E")[1]["responseData"] == {
        "translatedText": "Ich sehe den <g0>Schlüssel</g0>.<x1/>"
    }
    remembered = ask("A+%3Cg0%3Ebig%3C%2Fg0%3E+dog%3Cx1%2F%3E+is+here.")[1]["responseData"]
    assert remembered == {"translatedText": "Ein <g0>großer</g0> Hund<x1/> ist da."}
    status, content = ask("Hello", "en|fi")
    assert (status, content["responseStatus"]) == (200, 400) and "not served" in content["responseDetails"]


def test_trados(server):
    assert opus(server, "ListSupportedLanguagePairs").json() == ["en-de"]
    tags = opus(server, "GetLanguagePairModelTags").json()
    assert tags[:2] == ["acme", "beta"] and "informal-de" in tags and "informal-fr" not in tags
    assert "informal-de" in opus(server, "CheckModelStatus", modelTag="informal-de").json()
    assert "not served" in opus(server, "CheckModelStatus", trgLangCode="fi").json()
    assert server.post("/MtRestService/PreOrderBatch?srcLangCode=en&trgLangCode=de&modelTag=", json=[QUESTION]).ok
    assert opus(server, input=QUESTION, modelTag="informal-de").json()["translation"] == INFORMAL
    tagged = opus(server, input="Can you see the  TAGPAIRSTART key TAGPAIREND ? PLACEHOLDER ").json()
    assert tagged["translation"] == "Können Sie den TAGPAIRSTART Schlüssel TAGPAIREND sehen?PLACEHOLDER"
    assert "acme (no tags)" in tags
    bare = opus(server, input="Can you see the  TAGPAIRSTART key TAGPAIREND ? PLACEHOLDER ", modelTag="acme (no tags)")
    assert bare.json()["translation"] == "Können Sie den Schlüssel sehen?"
    assert server.post("/MtRestService/Customize", json={}).status_code == 400
    refused = opus(server, input=QUESTION, trgLangCode="fi")
    assert refused.status_code == 400 and "translation" not in refused.json()


def test_memoq_wordfast_and_the_other_opus_cat_plugins(server):
    memoq = (
        '/MtRestService/TranslateJson?tokenCode=0&input=Good+morning.&srcLangCode=eng&trgLangCode=ger-DE&modelTag=""'
    )
    assert raw_get(server, memoq) == (200, {"translation": "Moin.", "Translation": "Moin."})
    wordfast = server.post("/MTRestService/TranslatePost?input=Good%20morning.&srcLangCode=en&trgLangCode=de&modelTag=")
    assert wordfast.json()["translation"] == "Moin."
    without_pair = server.get("/p/informal-de/MTRestService/TranslateJson", params={"input": QUESTION})
    assert without_pair.json()["translation"] == INFORMAL
    assert without_pair.headers["Content-Type"].endswith("charset=utf-8")


def test_native_records_are_those_of_translate_json(server, monkeypatch):
    monkeypatch.chdir(server.folder)
    texts = [QUESTION, "Good morning."]
    printed = CliRunner().invoke(app, ["translate", "-p", "acme.yaml", "--json"], input="\n".join(texts)).stdout
    records = server.post("/v1/translate", json={"text": texts}).json()["translations"]
    place = {"file": "", "location": ""}
    assert [record | place for record in records] == [json.loads(line) | place for line in printed.splitlines()]
    assert records[0]["sentences"][0]["changes"][0]["new"] == "Plotter"
    assert (
        server.post("/v1/translate", json={"text": QUESTION, "diff": False}).json()["translations"][0]["unadapted"]
        is None
    )
    assert server.get("/health").json() == {"status": "ok"}


def test_clients_that_ask_together_get_their_own_answers(server):
    cases = [(f"Do you have the {{n{number}}}?", ("more", "less")[number % 2]) for number in range(24)]
    with ThreadPoolExecutor(8) as clients:
        answers = list(clients.map(lambda case: server.translate(case[0], formality=case[1]), cases))
    assert answers == [f"{('Haben Sie', 'Hast du')[number % 2]} den {{n{number}}}?" for number in range(24)]


def test_a_long_text_comes_back_as_its_sentences_do(server):
    source, target = (
        "I see the key. Good morning.\n\n  Where is the dog? ",
        "Ich sehe den Schlüssel. Moin.\n\n  Wo ist der Hund? ",
    )
    assert server.translate(source * 60) == target * 60


def test_the_welcome_says_what_to_type(server):
    assert f"http://localhost:{server.port}/v2/translate" in server.banner
    assert all(tool in server.banner for tool in ("Trados", "memoQ", "OmegaT", "Wordfast", "Weblate", "LibreOffice"))

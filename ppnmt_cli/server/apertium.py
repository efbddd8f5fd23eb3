"""Apertium APy's protocol, for OmegaT and Weblate."""

from http import HTTPStatus

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.server.call import Call, Protocol, Reply
from ppnmt_cli.server.limits import Refusal
from ppnmt_cli.server.menu import Wish

MARK = "langpair"
"""The parameter that tells its /translate from LibreTranslate's."""


async def translate(call: Call) -> object:
    source, _, target = call.fields.required(MARK).partition("|")
    if not source or not target:
        raise Refusal(f"'{MARK}' must name two languages, as in en|de.")
    if "q" not in call.fields:
        raise Refusal("'q' is missing.")
    (result,) = await call.translate([call.fields.text("q")], await call.select(Wish(source, target)))
    return _answer({"translatedText": result})


async def list_pairs(call: Call) -> object:
    pairs = dict.fromkeys((base_language(pair.source), base_language(pair.target)) for pair in call.pairs())
    return _answer([{"sourceLanguage": source, "targetLanguage": target} for source, target in pairs])


def _answer(data: object) -> object:
    return {"responseStatus": 200, "responseData": data, "responseDetails": None}


def refuse(refusal: Refusal) -> Reply:
    """OmegaT shows a message only if it comes with HTTP 200. Refusals for access and load keep their status."""
    is_about_the_text = refusal.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.INTERNAL_SERVER_ERROR)
    content = {"responseStatus": refusal.status.value, "responseData": None, "responseDetails": refusal.message}
    return Reply(content, HTTPStatus.OK if is_about_the_text else refusal.status)


PROTOCOL = Protocol({"/translate": translate, "/listpairs": list_pairs}, refuse)

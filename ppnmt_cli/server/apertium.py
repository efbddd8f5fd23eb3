"""Apertium APy's protocol, for OmegaT and Weblate."""

from http import HTTPStatus

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.protocol import Protocol, Reply, RequestContext
from ppnmt_cli.server.served_profiles import ProfileQuery

MARK = "langpair"
"""The parameter that tells its /translate from LibreTranslate's."""


async def translate(call: RequestContext) -> object:
    source, _, target = call.fields.required(MARK).partition("|")
    if not source or not target:
        raise RequestError(f"'{MARK}' must name two languages, as in en|de.")
    if "q" not in call.fields:
        raise RequestError("'q' is missing.")
    (result,) = await call.translate([call.fields.text("q")], await call.select(ProfileQuery(source, target)))
    return _answer({"translatedText": result})


async def list_pairs(call: RequestContext) -> object:
    pairs = dict.fromkeys((base_language(pair.source), base_language(pair.target)) for pair in call.pairs())
    return _answer([{"sourceLanguage": source, "targetLanguage": target} for source, target in pairs])


def _answer(data: object) -> object:
    return {"responseStatus": 200, "responseData": data, "responseDetails": None}


def refuse(error: RequestError) -> Reply:
    """OmegaT shows a message only if it comes with HTTP 200. Refusals for access and load keep their status."""
    is_about_the_text = error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.INTERNAL_SERVER_ERROR)
    content = {"responseStatus": error.status.value, "responseData": None, "responseDetails": error.message}
    return Reply(content, HTTPStatus.OK if is_about_the_text else error.status)


PROTOCOL = Protocol({"/translate": translate, "/listpairs": list_pairs}, refuse)

"""LibreTranslate's protocol, for Weblate and LibreTranslate's libraries."""

import asyncio

from ppnmt_cli.languages.codes import base_language, language_name
from ppnmt_cli.server.client_text import html_text, plain
from ppnmt_cli.server.language_detection import detect_language
from ppnmt_cli.server.protocol import Protocol, RequestContext
from ppnmt_cli.server.served_profiles import ProfileQuery


async def translate(call: RequestContext) -> object:
    fields = call.fields
    texts, source = fields.texts("q"), fields.text("source")
    selection = await call.select(
        ProfileQuery("" if source.lower() == "auto" else source, fields.required("target")), texts
    )
    read = html_text if fields.choice("format", ("text", "html")) == "html" else plain
    results = await call.translate(texts, selection, read)
    return {"translatedText": results if fields.is_list("q") else results[0]}


async def languages(call: RequestContext) -> object:
    """Target languages have an entry too, since Weblate reads only the codes."""
    targets: dict[str, dict[str, None]] = {}
    for pair in call.pairs():
        spellings = dict.fromkeys((base_language(pair.target), pair.target.lower()))
        targets.setdefault(base_language(pair.source), {}).update(spellings)
        for lang in spellings:
            targets.setdefault(lang, {})
    return [{"code": lang, "name": language_name(lang), "targets": list(each)} for lang, each in targets.items()]


async def detect(call: RequestContext) -> object:
    """Chooses among the languages that are served."""
    served = list(dict.fromkeys(base_language(lang) for pair in call.pairs() for lang in pair))
    guess = await asyncio.to_thread(detect_language, " ".join(call.fields.texts("q")), served)
    return [{"language": guess.language, "confidence": round(100 * guess.confidence, 1)}]


PROTOCOL = Protocol({"/translate": translate, "/languages": languages, "/detect": detect})

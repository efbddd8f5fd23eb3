"""DeepL's protocol, for Weblate, LibreOffice and DeepL's own libraries."""

from functools import partial

from ppnmt_cli.languages.codes import base_language, language_name
from ppnmt_cli.server.client_text import Reader, html_text, plain, xml_text
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.fields import Fields
from ppnmt_cli.server.protocol import Protocol, Reply, RequestContext
from ppnmt_cli.server.served_profiles import ProfileQuery, Register

_REGISTERS: dict[str, Register] = {"more": "formal", "less": "informal"}
_FORMALITIES = ("default", "more", "less", "prefer_more", "prefer_less")


async def translate(call: RequestContext) -> object:
    fields = call.fields
    texts, formality = fields.texts("text"), fields.choice("formality", _FORMALITIES)
    query = ProfileQuery(
        fields.text("source_lang"),
        fields.required("target_lang"),
        register=_REGISTERS.get(formality.removeprefix("prefer_")),
        needs_register=not formality.startswith("prefer_"),
    )
    selection = await call.select(query, texts)
    source = base_language(selection.profile.source).upper()
    results = await call.translate(texts, selection, _reader(fields), fields.text("context"))
    return {"translations": [{"text": t, "detected_source_language": source, "billed_characters": 0} for t in results]}


def _reader(fields: Fields) -> Reader:
    def tags(name: str) -> set[str]:
        lists = fields.texts(name) if name in fields else ()
        return {tag.strip() for each in lists for tag in each.split(",")} - {""}

    kind = fields.choice("tag_handling", ("", "xml", "html"))
    if kind == "xml":
        return partial(xml_text, ignored=tags("ignore_tags"), splitting=tags("splitting_tags"))
    return html_text if kind == "html" else plain


def _sources(call: RequestContext) -> list[str]:
    return list(dict.fromkeys(base_language(pair.source) for pair in call.pairs()))


def _targets(call: RequestContext) -> dict[str, bool]:
    """With and without their region, and whether each takes a formality."""
    pairs = call.pairs()
    return {
        lang: call.served_profiles.has_registers(pair)
        for pair in pairs
        for lang in (base_language(pair.target), pair.target)
    }


async def languages(call: RequestContext) -> object:
    if call.fields.choice("type", ("source", "target")) == "source":
        return [{"language": lang.upper(), "name": language_name(lang)} for lang in _sources(call)]
    return [
        {"language": lang.upper(), "name": language_name(lang), "supports_formality": has_registers}
        for lang, has_registers in _targets(call).items()
    ]


async def languages_v3(call: RequestContext) -> object:
    """With no language for glossaries or rephrasing, Weblate asks for neither."""
    if call.fields.text("resource") not in ("", "translate_text"):
        return []
    sources, targets = _sources(call), _targets(call)
    return [
        {
            "lang": lang,
            "name": language_name(lang),
            "usable_as_source": lang in sources,
            "usable_as_target": lang in targets,
            "features": {"formality": {}} if targets.get(lang) else {},
        }
        for lang in dict.fromkeys([*sources, *targets])
    ]


async def usage(call: RequestContext) -> object:
    """Nothing is counted. Clients take a limit of 0 as reached."""
    return {"character_count": 0, "character_limit": 1_000_000_000}


async def glossary_pairs(call: RequestContext) -> object:
    """Terms come from the profile, so no client can upload any."""
    return {"supported_languages": []}


async def glossaries(call: RequestContext) -> object:
    raise RequestError(
        "ppnmt serve keeps no uploaded glossaries. Start it with --glossary, or name one in the profile."
    )


PROTOCOL = Protocol(
    {
        "/v2/translate": translate,
        "/v2/languages": languages,
        "/v3/languages": languages_v3,
        "/v2/usage": usage,
        "/v2/glossary-language-pairs": glossary_pairs,
        "/v2/glossaries": glossaries,
        "/v3/glossaries": glossaries,
    },
    lambda error: Reply({"message": error.message}, error.status),
)

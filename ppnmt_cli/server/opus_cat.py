"""OPUS-CAT's protocol, for its plugins in Trados, memoQ and OmegaT, and for Wordfast."""

from functools import partial

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.server import trados_tags
from ppnmt_cli.server.errors import RequestError
from ppnmt_cli.server.fields import LIST_BODY
from ppnmt_cli.server.protocol import Protocol, RequestContext
from ppnmt_cli.server.scheduler import QueuedRequest
from ppnmt_cli.server.served_profiles import ProfileQuery

_NO_TAGS = "(no tags)"
"""Ends a model tag. With "Restore tags" off, Trados sends the same request, but shows the tags' words as text."""


def _query(call: RequestContext) -> ProfileQuery:
    # memoQ's model tag is always two quotation marks.
    tag = call.fields.text("modelTag").strip('" ').removesuffix(_NO_TAGS).strip()
    return ProfileQuery(call.fields.text("srcLangCode"), call.fields.text("trgLangCode"), tag)


async def translate(call: RequestContext) -> object:
    if "input" not in call.fields:
        raise RequestError("'input' is missing.")
    segment = trados_tags.read(call.fields.text("input"))
    selection = await call.select(_query(call))
    text = await trados_tags.translated_in_order(segment, partial(call.results, selection=selection))
    is_bare = call.fields.text("modelTag").endswith(_NO_TAGS)
    result = trados_tags.without_tags(segment, text) if is_bare else trados_tags.write(segment, text)
    return {"translation": result, "Translation": result}


async def pre_order(call: RequestContext) -> object:
    """The segments that Trados will ask for next. Their searches are then answered from the engine's cache."""
    selection = await call.select(_query(call))
    if segments := [trados_tags.read(text) for text in call.fields.texts(LIST_BODY)]:
        call.scheduler.prefetch(QueuedRequest(selection, segments))
    return "Ordered."


async def list_pairs(call: RequestContext) -> object:
    return list(dict.fromkeys(f"{base_language(pair.source)}-{base_language(pair.target)}" for pair in call.pairs()))


async def model_tags(call: RequestContext) -> object:
    try:
        profile = (await call.select(_query(call))).profile
    except RequestError:
        return []
    names = call.served_profiles.names(ProfileQuery(profile.source, profile.target))
    return [*names, *(f"{name} {_NO_TAGS}" for name in names)]


async def model_status(call: RequestContext) -> object:
    """Trados shows this string, and would show only the status of an error."""
    try:
        profile = (await call.select(_query(call))).profile
    except (RequestError, UserError) as error:
        return str(error)
    return f"ppnmt translates {profile.source} → {profile.target} with {profile.name or 'no profile'}."


async def customize(call: RequestContext) -> object:
    raise RequestError(
        "ppnmt does not fine-tune on request. Give it the translations with --memory, or run ppnmt adapt."
    )


# memoQ parses the body whatever the status, so an error's message must not pass for a translation.
PROTOCOL = Protocol(
    {
        "/mtrestservice/translatejson": translate,
        "/mtrestservice/translatepost": translate,
        "/mtrestservice/preorderbatch": pre_order,
        "/mtrestservice/listsupportedlanguagepairs": list_pairs,
        "/mtrestservice/getlanguagepairmodeltags": model_tags,
        "/mtrestservice/checkmodelstatus": model_status,
        "/mtrestservice/customize": customize,
    },
)

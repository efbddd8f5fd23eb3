"""ppnmt's own routes, which also give what the other protocols have no place for: findings and changes."""

import json

from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.segments import Segment
from ppnmt_cli.server.protocol import Protocol, RequestContext
from ppnmt_cli.server.served_profiles import ProfileQuery

HEALTH = "/health"
_ALTERNATIVES = tuple(map(str, range(17)))


async def translate(call: RequestContext) -> object:
    fields = call.fields
    texts = fields.texts("text")
    selection = await call.select(
        ProfileQuery(fields.text("source"), fields.text("target"), fields.text("profile")), texts
    )
    results = await call.results(
        [Segment.build([text], f"text {number}") for number, text in enumerate(texts, 1)],
        selection,
        unadapted=fields.choice("diff", ("true", "false")) == "true",
        alternatives=int(fields.choice("alternatives", _ALTERNATIVES)),
    )
    return {"translations": [json.loads(json_line("request", result)) for result in results]}


async def health(call: RequestContext) -> object:
    """No request is read before the models are loaded, so any answer means ready."""
    return {"status": "ok"}


PROTOCOL = Protocol({"/v1/translate": translate, HEALTH: health})

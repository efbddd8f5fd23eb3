"""What the server prints at start: what it serves, and what to type into which tool."""

import socket
from collections.abc import Iterator, Sequence

from ppnmt_cli.server.access import AccessControl, in_url
from ppnmt_cli.server.reloading import ReloadingWorkbench
from ppnmt_cli.server.selection import Selection
from ppnmt_cli.server.served_profiles import Pair, ProfileQuery, ServedProfiles

_EVERY_ADDRESS = ("0.0.0.0", "::")


def banner(access: AccessControl, port: int, served_profiles: ServedProfiles, bench: ReloadingWorkbench) -> str:
    selections = served_profiles.selections()
    host = socket.gethostname() if access.host in _EVERY_ADDRESS else access.host
    url = f"http://{in_url(host)}:{port}"
    lines = [f"ppnmt is ready at {url}", ""]
    lines += _columns([_describe(selection, bench) for selection in selections])
    lines += ["", *_columns(list(_tools(host, port, url, served_profiles.pairs()[0], bool(access.token)))), ""]
    first = selections[0].profile
    if others := [
        name for name in served_profiles.names(ProfileQuery(first.source, first.target)) if name != first.name
    ]:
        lines.append(f"For another profile, put /p/NAME after the port: {url}/p/{others[0]}/")
        lines.append(f"Names for {first.source} → {first.target}: {', '.join(others)}")
    if access.token:
        lines.append("TOKEN stands for your token. Text travels unencrypted, so use a network that you trust.")
    return "\n".join([*lines, "Ctrl-C stops the server."])


def _describe(selection: Selection, bench: ReloadingWorkbench) -> tuple[str, str]:
    profile = selection.profile
    files = [*(lexicon.path for lexicon in profile.glossaries), *profile.memories]
    about = [profile.name or "no profile", bench.pipeline_for(selection).model_name, *(path.name for path in files)]
    return f"{profile.source} → {profile.target}", ", ".join(about)


def _tools(host: str, port: int, url: str, pair: Pair, has_token: bool) -> Iterator[tuple[str, str]]:
    key = ", key TOKEN" if has_token else ""
    if has_token:
        yield "Trados, memoQ", "cannot send a token"
    else:
        yield "Trados", f"OPUS-CAT plugin: host address {host}, port {port}"
        yield "memoQ", f"OPUS-CAT plugin: port {port}"
    yield "OmegaT", f"Apertium: custom server URL {url}{key}"
    route = f"{url}{'/t/TOKEN' if has_token else ''}/MTRestService/TranslatePost"
    query = f"input={{ss}}&srcLangCode={pair.source}&trgLangCode={pair.target}"
    yield "Wordfast Pro", f"Custom MT: JSON key translation, URL {route}?{query}"
    yield "Weblate", f"DeepL or LibreTranslate: API URL {url}/{key or ', any key'}"
    yield "LibreOffice", f"DeepL: API URL {url}/v2/translate{key or ', any key'}"


def _columns(rows: Sequence[tuple[str, str]]) -> list[str]:
    width = max(len(label) for label, _ in rows)
    return [f"  {label:{width}}  {text}" for label, text in rows]

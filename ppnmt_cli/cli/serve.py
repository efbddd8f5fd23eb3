"""`ppnmt serve`."""

from typing import Annotated

import typer
from typer import Option

from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import (
    AllowRemote,
    BeamSize,
    BriefText,
    ContextSize,
    Device,
    Glossaries,
    Memories,
    ModelName,
    NoCache,
    Source,
    Strength,
    Target,
    Threads,
    filled,
    names_of,
)

OPUS_CAT_PORT = 8500


def serve(
    ctx: typer.Context,
    profiles: Annotated[
        list[str] | None,
        Option(
            "--profile",
            "-p",
            metavar="NAME|PATH",
            autocompletion=names_of("profiles"),
            help="A profile to serve. May be repeated: the first for a language pair is its default.",
        ),
    ] = None,
    source: Source = None,
    target: Target = None,
    glossaries: Glossaries = None,
    memories: Memories = None,
    model: ModelName = None,
    allow_remote: AllowRemote = None,
    brief: BriefText = None,
    context: ContextSize = None,
    strength: Strength = None,
    beam: BeamSize = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", callback=filled, help="Where to listen. Any but loopback needs --token.")
    ] = "localhost",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = OPUS_CAT_PORT,
    token: Annotated[
        str | None,
        Option(metavar="TEXT", envvar="PPNMT_TOKEN", callback=filled, help="The key that every request must carry."),
    ] = None,
    origins: Annotated[
        list[str] | None,
        Option(
            "--allow-origin", metavar="ORIGIN", help="A web page or browser extension that may ask. May be repeated."
        ),
    ] = None,
    device: Device = "auto",
    threads: Threads = None,
    no_cache: NoCache = False,
) -> None:
    """Translate for Trados, memoQ, OmegaT, Wordfast, Weblate and LibreOffice.

    One port answers the protocols of DeepL, LibreTranslate, Apertium and OPUS-CAT. At start it prints what to type
    into each tool. Profiles, styles, bags, glossaries and memories are read again when their files change. --glossary
    and --memory belong to the first profile's language pair.
    """
    from ppnmt_cli.cli.learning_progress import learning_bar
    from ppnmt_cli.server import http_server
    from ppnmt_cli.server.access import AccessControl
    from ppnmt_cli.server.banner import banner
    from ppnmt_cli.server.reloading import ReloadingWorkbench
    from ppnmt_cli.server.routing import application
    from ppnmt_cli.server.scheduler import Scheduler
    from ppnmt_cli.server.served_profiles import Pair, ServedProfiles, local_pairs
    from ppnmt_cli.server.worker import Worker
    from ppnmt_cli.workbench.overrides import NAME_THE_LANGUAGES, Overrides

    if not profiles and bool(source) != bool(target):
        ctx.fail(f"Which languages? {NAME_THE_LANGUAGES}")
    if "*" in (origins or ()):
        ctx.fail("--allow-origin needs one origin, such as chrome-extension://ID. * would let every web page in.")
    access = AccessControl(host.strip("[]"), token, tuple(origin.rstrip("/") for origin in origins or ()))
    flags = Overrides(
        source,
        target,
        tuple(glossaries or ()),
        tuple(memories or ()),
        beam=beam,
        strength=strength,
        brief=brief,
        context=context,
    )
    with http_server.listening(access.host, port) as sockets:
        pairs: list[Pair] = []
        if not profiles:
            pairs = [Pair(source, target)] if source and target else local_pairs(model, notify)
        served_profiles, scheduler = ServedProfiles(profiles or [], pairs, flags, notify), Scheduler()
        bench = ReloadingWorkbench(
            model,
            device=device,
            threads=threads,
            cache=not no_cache,
            notify=notify,
            learning=learning_bar,
            allow_remote=allow_remote or (),
        )
        bench.warm_up([*served_profiles.selections(), *served_profiles.learned_registers()])
        text = banner(access, sockets[0].getsockname()[1], served_profiles, bench)
        app = application(access, served_profiles, scheduler, notify)
        http_server.serve(app, sockets, scheduler, Worker(bench, scheduler), ready=lambda: notify(text))

"""`ppnmt bag`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ppnmt_cli.cli.listing import print_table, print_text
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.cli.options import ModelName, Source, Target, known_language, names_of
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.files.text import read_text
from ppnmt_cli.profiles.catalogue import catalogue, find, is_bundled

if TYPE_CHECKING:
    from ppnmt_cli.workbench.bag_trial import Trial

BagName = Annotated[str, Argument(metavar="NAME|PATH", autocompletion=names_of("bags"), help="The bag.")]

app = typer.Typer(help="Build, inspect and try the word lists that steer a translation.", no_args_is_help=True)


class Method(StrEnum):
    TFIDF = "tfidf"
    CONTRASTIVE = "contrastive"


@app.command()
def build(
    ctx: typer.Context,
    sources: Annotated[
        list[Path], Option("--from", metavar="FILE", help="Text in the wanted style or subject. May be repeated.")
    ],
    method: Annotated[
        Method, Option(metavar="NAME", help="tfidf finds a subject's words; contrastive, what sets two texts apart.")
    ] = Method.TFIDF,
    against: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Text in an unwanted style or subject. May be repeated.")
    ] = None,
    top: Annotated[int, Option(metavar="K", min=1, help="How many words to keep from each side.")] = 30,
    lang: Annotated[
        str | None,
        Option(
            "--target",
            "-t",
            "--lang",
            metavar="LANG",
            callback=known_language,
            help="The language. Guessed by default.",
        ),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write the bag to a file.")] = None,
) -> None:
    """Build a bag from example text.

    The text is in the target language, in any format that translate reads. Of a translation memory or another
    bilingual file, the target side is read. The bag is printed unless -o is given.
    """
    from ppnmt_cli.bags.building import bag_text, contrastive, tfidf
    from ppnmt_cli.bags.registers import forms_of_address

    against = against or []
    if method is Method.CONTRASTIVE and not against:
        ctx.fail("--method contrastive needs text for the other side: give it with --against FILE.")
    output = None if output == Path("-") else output
    check_outputs([output] if output else [], [*sources, *against])
    texts = [text for path in sources for text in read_examples(path, lang)]
    others = [read_examples(path, lang) for path in against]
    lang = lang or guessed_language(texts, sources[0])
    weights = (tfidf if method is Method.TFIDF else contrastive)(texts, others, lang, top)
    if not weights:
        cause = "no word sets this text apart"
        raise UserError(cause, mend="Give more text, or text that differs more.", file=sources[0])
    origin = " against ".join(", ".join(path.name for path in side) for side in (sources, against) if side)
    comment = f"Built by {method} from {origin} ({lang}). Delete the words that do not belong."
    text = bag_text(weights, comment, forms_of_address(lang) if against else ())
    if output:
        Saver(notify).save(output, text.encode(errors="backslashreplace"))
        notify(f"Wrote {len(weights)} words to {output}.")
    else:
        print_text(text)


def read_examples(path: Path, lang: str | None) -> list[str]:
    from ppnmt_cli.formats.bitext import read_texts

    texts = read_texts(path, lang)
    if not any(character.isalpha() for text in texts for character in text):
        raise UserError("there are no words in it", mend="Give text in the target language.", file=path)
    return texts


def guessed_language(texts: list[str], file: Path) -> str:
    from ppnmt_cli.bags.word_counts import guess_language
    from ppnmt_cli.languages.codes import language_name

    if not (lang := guess_language(texts)):
        raise UserError("cannot tell its language", mend="Name it with -t.", file=file)
    notify(f"The text looks like {language_name(lang)}. If it is not, give -t.")
    return lang


@app.command("list")
def list_bags() -> None:
    """List the bundled bags and your own."""
    rows = [
        (name, "bundled" if is_bundled("bags", path) else "user", about(path))
        for name, path in catalogue("bags").items()
    ]
    print_table(("Bag", "From", "About"), rows)


def about(path: Path) -> str:
    """A bag's opening comment."""
    try:
        first_line = read_text(path).partition("\n")[0]
    except UserError as error:
        return f"Broken: {error.cause}"
    return first_line.lstrip("# ") if first_line.startswith("#") else ""


@app.command()
def show(bag: BagName) -> None:
    """Print a bag's file, and check it."""
    from ppnmt_cli.bags.lint import lint
    from ppnmt_cli.bags.syntax import read_bag

    path = find("bags", bag)
    print_text(read_text(path))
    contents = read_bag(path)
    for warning in lint(contents, "und", "und"):
        notify(f"warning: {warning}")
    unwanted = sum(entry.weight < 0 for entry in contents.entries)
    notify(f"{path}: {len(contents.entries) - unwanted} wanted, {unwanted} unwanted, {len(contents.rules)} in pairs.")


@app.command("test")
def try_out(
    ctx: typer.Context,
    bag: BagName,
    sentence: Annotated[str, Argument(metavar="SENTENCE", help="A source sentence, or a translation.")],
    draft: Annotated[
        str | None, Option(metavar="TEXT", help="The sentence's translation, in place of the model's.")
    ] = None,
    source: Source = None,
    target: Target = None,
    model: ModelName = None,
) -> None:
    """Show which lines of a bag act on a sentence, what they offer, and why others do not.

    A source sentence is translated first. No model is needed for a sentence in the bag's own language, or with
    --draft.
    """
    from ppnmt_cli.workbench.bag_trial import is_translation, profile_around, try_on_draft, try_with_model
    from ppnmt_cli.workbench.bench import Workbench
    from ppnmt_cli.workbench.inspection import report_bags

    if not any(map(str.isalnum, sentence)):
        ctx.fail("The sentence has no words.")
    profile = profile_around(find("bags", bag), source, target)
    if not target:
        notify(f"Taking it for {profile.source} → {profile.target}. If it is not, give -s and -t.")
    if draft is None and not is_translation(sentence, profile):
        trials = try_with_model(Workbench(notify=notify), profile, sentence, model)
    else:
        report_bags(profile, notify)
        trials = [try_on_draft(profile, "", sentence) if draft is None else try_on_draft(profile, sentence, draft)]
    print_text("\n".join(map(account, trials)))


def account(trial: "Trial") -> str:
    lines = [f"Source: {trial.source or '(none given, so no @when holds)'}", f"Draft:  {trial.draft}"]
    for step in trial.steps:
        lines += [f"  {step.line.place}  {step.line.text}", f"      {step.kind}: {step.detail}"]
    if not trial.steps:
        lines.append("  No line of the bag matches the draft.")
    if trial.result:
        lines.append(f"Result: {trial.result.target}")
        lines += [f"  {finding.check}: {finding.message}" for finding in trial.result.findings]
    return "".join(f"{line}\n" for line in lines)

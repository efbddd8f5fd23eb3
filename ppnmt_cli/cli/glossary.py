"""`ppnmt glossary`."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ppnmt_cli.cli.listing import print_table, print_text
from ppnmt_cli.cli.messages import ExitCode, complain, notify
from ppnmt_cli.cli.options import PAST_WORK_HELP, PastTranslation, Profiles, Source, Target, names_of
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.backups import Saver
from ppnmt_cli.files.safeguards import check_outputs
from ppnmt_cli.glossary.entries import Problem, TermList
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import find
from ppnmt_cli.settings import LexiconRef

app = typer.Typer(help="Check, try out, convert and draft glossaries.", no_args_is_help=True)

Columns = Annotated[
    str | None,
    Option("--columns", metavar="SOURCE,TARGET", help="The two term columns, by heading or by number from 1."),
]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write the TSV to a file.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
_WHY = {"exact": "exact", "case": "other case", "lemma": "inflected", "fuzzy": "similar spelling"}


@app.command()
def check(
    glossaries: Annotated[
        list[str], Argument(metavar="GLOSSARY", autocompletion=names_of("lexicons"), help="Files or lexicon names.")
    ],
    source: Source = None,
    target: Target = None,
    columns: Columns = None,
    strict: Annotated[bool, Option("--strict", help="Exit with code 3 if anything is reported.")] = False,
    as_json: AsJson = False,
) -> None:
    """Report duplicates, conflicts and skipped rows, with their line numbers."""
    from ppnmt_cli.glossary.audit import audit
    from ppnmt_cli.glossary.glossary_files import read_terms

    failed = reported = False
    for name in glossaries:
        try:
            path = find("lexicons", name)
            terms = read_terms(path, source, target, column_pair(columns))
        except UserError as error:
            complain(error)
            failed = True
            continue
        problems = audit(terms)
        print_text("".join(problem_line(path, problem, as_json) + "\n" for problem in problems))
        notify(f"{path}: {summary(terms, problems)}")
        reported = reported or bool(problems)
    if failed or (strict and reported):
        raise typer.Exit(ExitCode.FAILED if failed else ExitCode.FINDINGS)


@app.command()
def lookup(
    ctx: typer.Context,
    arguments: Annotated[
        list[str],
        Argument(metavar="GLOSSARY SENTENCE", help="Files or lexicon names, then the text. - is the standard input."),
    ],
    profiles: Profiles = None,
    source: Source = None,
    target: Target = None,
    columns: Columns = None,
    advisory: Annotated[bool, Option("--advisory", help="Treat the named files as dictionaries.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show which terms of a glossary or a profile a sentence holds, and why."""
    from ppnmt_cli.files.text import decode_text, read_stream
    from ppnmt_cli.glossary.termbase import Glossary

    *names, text = arguments
    if not names and not profiles:
        ctx.fail('Give a glossary or --profile, and a sentence: ppnmt glossary lookup terms.xlsx "Clean the drive."')
    refs = [LexiconRef(find("lexicons", name), not advisory, column_pair(columns)) for name in names]
    if profiles:
        profile = load_profile(*profiles, source=source, target=target)
        refs += profile.glossaries
        source, target = source or profile.source, target or profile.target
    glossary = Glossary.load(refs, source, target, notify)
    name = "the standard input"
    lines = decode_text(read_stream(sys.stdin.buffer, name), name) if text == "-" else text
    found = [(number, match) for number, line in enumerate(lines.splitlines(), 1) for match in glossary.match(line)]
    if as_json:
        print_text(
            "".join(json.dumps({"sentence": n, **asdict(match)}, ensure_ascii=False) + "\n" for n, match in found)
        )
    elif found:
        print_table(("Text", "Entry", "Why", "Force", "From", "Translations"), (match_row(match) for _, match in found))
    if not found:
        notify("No term matches." if refs else "The profile has no glossaries.")
    if banned := glossary.forbidden_everywhere:
        notify(f"Forbidden in every sentence: {', '.join(banned[:20])}{', ...' * (len(banned) > 20)}")


@app.command()
def convert(
    glossary: Annotated[
        str, Argument(metavar="GLOSSARY", autocompletion=names_of("lexicons"), help="A file or lexicon name.")
    ],
    output: Output = None,
    source: Source = None,
    target: Target = None,
    columns: Columns = None,
) -> None:
    """Write any glossary or dictionary as TSV.

    The result is printed unless -o is given. Rows that were skipped are listed.
    """
    from ppnmt_cli.glossary.glossary_files import files_of, read_terms

    path = find("lexicons", glossary)
    output = checked_output(output, files_of(path))
    terms = read_terms(path, source, target, column_pair(columns))
    for problem in terms.skipped:
        notify(problem_line(path, problem))
    write_terms(terms, output)


@app.command()
def extract(
    sources: Annotated[list[Path], Option("--from", metavar="FILE", help=PAST_WORK_HELP)],
    translation: PastTranslation = None,
    output: Output = None,
    source: Source = None,
    target: Target = None,
    top: Annotated[int, Option(metavar="K", min=1, help="How many pairs to propose at most.")] = 200,
    min_count: Annotated[int, Option(metavar="N", min=1, help="In how many segments a pair must occur.")] = 2,
) -> None:
    """Propose term pairs from past translations, for you to edit.

    The result is a TSV glossary, the likeliest terms first. It is printed unless -o is given.
    """
    from ppnmt_cli.training.past_work import parallel_documents, read_past_work
    from ppnmt_cli.training.term_proposals import propose_terms

    documents = parallel_documents(sources, translation, source, target, notify)
    output = checked_output(output, [file for both in documents for file in both] or sources)
    pairs, source, target = read_past_work(sources, documents, source, target)
    proposals = list(islice(propose_terms(pairs, source, target, min_count), top))
    if not proposals:
        cause = f"no term recurs with one translation in these {len(pairs):,} pairs"
        raise UserError(cause, mend="Give more past work, or a lower --min-count.", file=sources[0])
    write_terms(TermList(source, target, [proposal.entry for proposal in proposals]), output)


def column_pair(columns: str | None) -> tuple[str, str] | None:
    if columns is None:
        return None
    source, _, target = (part.strip() for part in columns.partition(","))
    if not source or not target or source == target:
        raise typer.BadParameter("name two columns, as in English,German or 2,3.", param_hint="--columns")
    return source, target


def problem_line(path: Path, problem: Problem, as_json: bool = False) -> str:
    if as_json:
        return json.dumps({"file": str(path), **problem._asdict()}, ensure_ascii=False)
    return f"{path}:{problem.line}: {problem.kind}: {problem.message}"


def summary(terms: TermList, problems: list[Problem]) -> str:
    kinds = Counter(problem.kind for problem in problems)
    languages = f" ({terms.source_lang} → {terms.target_lang})" if terms.source_lang and terms.target_lang else ""
    counts = f"duplicates: {kinds['duplicate']:,}, conflicts: {kinds['conflict']:,}, skipped: {kinds['skipped']:,}"
    return f"{entry_count(terms)}{languages}; {counts}."


def entry_count(terms: TermList) -> str:
    return "1 entry" if len(terms.entries) == 1 else f"{len(terms.entries):,} entries"


def match_row(match: TermMatch) -> tuple[str, ...]:
    wanted = "do not translate" if match.targets == (match.headword,) else " | ".join(match.targets)
    banned = f"never: {' | '.join(match.forbidden)}" if match.forbidden else ""
    force = f"not applied: {match.withheld}" if match.withheld else "binding" if match.binding else "advisory"
    place = f"{match.lexicon}:{match.line}"
    return match.source, match.headword, _WHY[match.how], force, place, "; ".join(filter(None, (wanted, banned)))


def checked_output(output: Path | None, inputs: list[Path]) -> Path | None:
    output = None if output == Path("-") else output
    if output and output.suffix.lower() in (".csv", ".xlsx", ".xls", ".tbx", ".xml"):
        raise UserError(f"the result is TSV, not {output.suffix}", mend="End the name in .tsv or .txt.", file=output)
    check_outputs([output] if output else [], inputs)
    return output


def write_terms(terms: TermList, output: Path | None) -> None:
    from ppnmt_cli.glossary.tsv import to_tsv

    if output:
        Saver(notify).save(output, to_tsv(terms).encode())
        notify(f"Wrote {entry_count(terms)} to {output}.")
    else:
        print_text(to_tsv(terms))

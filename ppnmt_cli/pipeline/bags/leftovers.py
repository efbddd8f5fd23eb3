"""The words that a bag's patterns left behind: a later verb, a far adjective, a reflexive.

Patterns do not parse, so the model is asked. A suspect word is offered in every form that a line of the bag would give
it. The changed words are not asked about: a model that seldom writes a register conjugates it worse than patterns do.
"""

from dataclasses import replace

from ppnmt_cli.bags.matching import Matches, forms_in_bag
from ppnmt_cli.bags.syntax import Bag
from ppnmt_cli.bags.word_classes import verb_subjects
from ppnmt_cli.edits import Wording
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.pipeline.edits import judge
from ppnmt_cli.pipeline.forms import KeptWord, mend_kept_words
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Check, Finding

_UNOWNED = "if “{}” addresses the reader, it is still in the other register"


def mend_leftovers(terms: Terms, bag: Bag, matches: Matches, old: Draft, new: Draft) -> Task[Draft]:
    """`matches` are the bag's in `old`, and `new` is that draft after the bag's pairs."""
    writer, lang = terms.writer, terms.writer.brief.target_lang
    places = {word.start: at for at, word in enumerate(matches.words)}

    def forms_of(word: KeptWord, draft: Draft) -> list[Wording]:
        forms = forms_in_bag(bag, writer.sentence.text, matches.words, places[word.old[0]], lang)
        return [Wording(form) for form in forms if not _parts_from_its_noun(draft.text, word, form, lang)]

    def may_take(word: KeptWord, draft: Draft, mended: Draft) -> Task[bool]:
        if places[word.old[0]] in matches.spared or terms.faults(mended.text) > terms.faults(draft.text):
            return False
        return (yield from judge(writer, draft, mended)).is_accepted

    if not bag.replacements:
        return new
    new, doubts = yield from mend_kept_words(writer, old, new, forms_of, may_take)
    unowned = _verbs_of_unknown_subject(writer, bag, matches) if new.text != old.text else []
    left = [verb for verb in unowned if verb in WORD.findall(new.text) and verb not in doubts]
    new = replace(new, findings=(*new.findings, *(Finding(Check.AGREEMENT, _UNOWNED.format(verb)) for verb in left)))
    findings = (Finding(Check.AGREEMENT, f"check whether “{word}” agrees with the words before it") for word in doubts)
    return replace(new, findings=(*new.findings, *findings))


def _verbs_of_unknown_subject(writer: Writer, bag: Bag, matches: Matches) -> list[str]:
    """Those that the bag would have changed, had it known them for the reader's."""
    source, words, lang = writer.sentence.text, matches.words, writer.brief.target_lang
    subjects = verb_subjects(tuple(words), source, writer.brief.source_lang, lang)
    places = {at for at, subject in subjects.items() if subject == "unsaid"} - {*matches.spared, *matches.claimed}
    return [words[at].text for at in sorted(places) if forms_in_bag(bag, source, words, at, lang)]


def _parts_from_its_noun(text: str, word: KeptWord, form: str, lang: str) -> bool:
    """Whether the word agrees with the next one, and would no longer: the "des" of "des Gerichts"."""

    def is_discordant(own: str) -> bool:
        worded = text[: word.new[0]] + own + text[word.new[1] :]
        noun = WORD.search(worded, word.new[0] + len(own))
        return bool(noun and language(lang).discord(worded, Placing(*noun.span(), noun[0])))

    return is_discordant(form) and not is_discordant(word.text)

"""Rewording a draft word by word. The examples say what each word may become, and the perturbed model chooses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import mean

from ppnmt_cli.edits import Edit, Wording, apply_cheapest
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.persons import readings
from ppnmt_cli.languages.placings import Placing
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import WORD, Token, capitalised
from ppnmt_cli.pipeline.forms import ranked
from ppnmt_cli.pipeline.scorer import Scorer
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.styles.forms import is_one_word
from ppnmt_cli.thresholds import EDITS, FORMS, STYLES

_COMBINATIONS, _SCORED = 16, 5
"""How many of a phrase's wordings are built, and how many of them the model is asked about."""


@dataclass(frozen=True)
class Rewording:
    draft: Draft
    words: Sequence[Token]
    """All of the draft's."""
    offers: Mapping[Token, Sequence[Wording]]
    """Some of them, each with all its wordings, its own among them."""
    leading: frozenset[Token]
    """Those that give way to another word, as "Sie" does, and that others change their form for."""
    lang: str
    sure: float = FORMS.sure
    """Nats by which a wording must lead, if it is to get no finding."""

    def chosen(self, perturbed: Scorer, plain: Scorer) -> Task[tuple[str, list[str]]]:
        """The text with the best wording of each phrase, and the words whose choice was close."""
        phrases = list(self._phrases())
        edits, doubts = list(map(self._edit, phrases)), []
        for at, phrase in enumerate(phrases):
            edits[at] = self._shortlisted(edits, at)
            if len(edits[at].wordings) == 1:
                continue
            # The plain model prefers "du stimme" to "du stimmst". Where no such word leads, it is a sober judge.
            judges = [perturbed, plain] if self.leading.isdisjoint(phrase) else [perturbed]
            rankings = yield from together(self._ranked(each, edits, at) for each in judges)
            merits = {text: mean(each[text] for each in rankings) for text in rankings[0]}
            best, second, *_ = sorted(merits, key=lambda text: -merits[text])
            edits[at] = Edit.fixed(edits[at].start, edits[at].end, best)
            if merits[best] - merits[second] < self.sure:
                doubts += _own_words(best, second)
        text = apply_cheapest(self.draft.text, edits)
        for at, edit in enumerate(edits):
            start, new = len(apply_cheapest(self.draft.text[: edit.start], edits[:at])), edit.wordings[0].text
            faults = _faults(text, start, start + len(new), self.lang)
            if faults and faults > _faults(self.draft.text, edit.start, edit.end, self.lang):
                doubts += _own_words(new, self.draft.text[edit.start : edit.end])
        return text, doubts

    def _phrases(self) -> Iterator[Sequence[Token]]:
        """The stretches that are chosen as one: "Gehen Sie" becomes "Gehst du" or "Geh", and a far verb follows.

        Each takes in the word on either side, which may lose its vowel or gain a capital.
        """
        runs: list[slice] = []
        for at, word in enumerate(self.words):
            if word not in self.offers:
                continue
            start = max(at - 1, 0)
            if runs:
                is_same_clause = not any(each.breaks_clause for each in self.words[runs[-1].stop - 1 : at])
                is_led = word not in self.leading and not self.leading.isdisjoint(self.words[runs[-1]])
                if start < runs[-1].stop or (is_same_clause and is_led):
                    start = runs.pop().start
            runs.append(slice(start, at + 2))
        return (self.words[run] for run in runs)

    def _edit(self, phrase: Sequence[Token]) -> Edit:
        combined: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        for word in phrase:
            options = self.offers.get(word) or [Wording(word.text)]
            combined = [(cost + each.cost, (*made, each.text)) for cost, made in combined for each in options]
            combined = sorted(combined)[:_COMBINATIONS]
        sound = [(cost, made) for cost, made in combined if not self._doubles_a_verb(phrase, made)] or combined
        wordings = (Wording(self._joined(phrase, made), cost) for cost, made in sound)
        return Edit.of(phrase[0].start, phrase[-1].end, wordings)

    def _doubles_a_verb(self, phrase: Sequence[Token], made: Sequence[str]) -> bool:
        """Of two verbs side by side, only one follows the subject: "gehen solltest", and not "gehst solltest"."""
        words = zip(phrase, made, strict=True)
        forms = (new.lower() if new != word.text and word not in self.leading else "" for word, new in words)
        return any(map(all, pairwise(bool(form and readings(form, self.lang)) for form in forms)))

    def _joined(self, phrase: Sequence[Token], made: Sequence[str]) -> str:
        """The words' new wordings, with the draft's spacing and the language's elisions."""
        text, result = self.draft.text, ""
        kept = [(word, new) for word, new in zip(phrase, made, strict=True) if new]
        for (word, new), following in zip_longest(kept, kept[1:]):
            space = ""
            if following:
                before = text[: following[0].start]
                space = " " if before.endswith(("'", "’")) else before[len(before.rstrip()) :]
                if (new, following[1]) != (word.text, following[0].text) and not result.endswith("-"):
                    new = language(self.lang).in_front_of(new, following[1])
            result += text[word.start : word.end] if new == word.text else new
            result += "" if new.endswith("'") else space
        return capitalised(result) if not made[0] and phrase[0].text[0].isupper() else result

    def _shortlisted(self, edits: Sequence[Edit], at: int) -> Edit:
        """An edit with the few wordings that are worth scoring. Faults that the language can see count against them."""
        edit, text, others = edits[at], self.draft.text, [*edits[:at], *edits[at + 1 :]]
        start = len(apply_cheapest(text[: edit.start], edits[:at]))

        def with_faults(wording: Wording) -> Wording:
            worded = apply_cheapest(text, [edit._replace(wordings=(wording,)), *others])
            faults = _faults(worded, start, start + len(wording.text), self.lang)
            return wording._replace(cost=wording.cost + STYLES.ungrammatical * faults)

        def likeliest(wordings: Sequence[Wording], reach: float) -> list[Wording]:
            least = min(each.cost for each in wordings)
            return sorted((each for each in wordings if each.cost <= least + reach), key=lambda each: each.cost)

        wordings = likeliest(edit.wordings, STYLES.within_reach + STYLES.ungrammatical)
        if len(wordings) > 1:
            wordings = likeliest(list(map(with_faults, wordings)), STYLES.within_reach)
        return edit._replace(wordings=tuple(wordings[:_SCORED]))

    def _ranked(self, scorer: Scorer, edits: Sequence[Edit], at: int) -> Task[dict[str, float]]:
        """By the next few words. Scoring the rest would cost more than it tells."""
        edit, text = edits[at], apply_cheapest(self.draft.text, edits[at + 1 :])
        cut = text[: edit.end] + " ".join(text[edit.end :].split(" ")[: EDITS.look_ahead + 1])
        return ranked(scorer, self.draft.source, cut, edit, edits[:at], is_cut=cut != text)


def _own_words(text: str, other: str) -> list[str]:
    """Those that the other wording lacks, or else the first."""
    return list(Counter(WORD.findall(text)) - Counter(WORD.findall(other))) or WORD.findall(text)[:1]


def _faults(text: str, start: int, end: int, lang: str) -> int:
    """Pronouns with no verb, and nouns that their phrase does not agree with, in a stretch and the word after it."""
    grammar, words = language(lang), tokenize(text, lang)
    near = [word for word in words if start <= word.start <= end + 1 and is_one_word(word.text)]
    verbless = [word for word in grammar.pronouns_without_verb(words) if word in near]
    nouns = [word for word in near[1:] if word.text[0].isupper() or not grammar.capitalises_nouns]
    nouns = [word for word in nouns if not text.startswith("-", word.end)]  # A compound has the gender of its end.
    return len(verbless) + sum(bool(grammar.discord(text, Placing(word.start, word.end, word.text))) for word in nouns)

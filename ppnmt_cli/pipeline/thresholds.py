"""The numbers by which edits are accepted, each with its unit and its reason.

None is a bare score. Nats are a difference between two wordings of one sentence under one model, and a share is of
that model's own attention, so that a model which is surer or less sure throughout is judged alike.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    doubts: float = 6.0
    """Nats of harm from which a change is doubtful. Right ones mostly do under 1."""
    breaks: float = 9.0
    """Nats of harm from which a change breaks its sentence. A right but rare word does up to 8."""

    translated: float = 0.4
    """The coverage from which a source word counts as translated: a piece owes it about half."""
    lost: float = 0.3
    """The share of that coverage below which another wording has lost the word."""
    shorter: float = 0.8
    longer: float = 1.3
    """Shares of a draft's length, beyond which another wording has dropped or doubled something."""
    slack: int = 8
    """Characters by which it may differ besides, since one word is much of a label."""
    copied: int = 3
    """Words. With so many more left in the source language, the model has taken to copying."""

    sure: float = 1.5
    """Nats between two forms of a word, from which the model is taken to know. Closer ones get a finding."""
    unsure_of_frame: tuple[float, float] = (0.7, 3.0)
    """The nats for a verb's other frame between which the draft's stays, with a finding. One may win by chance."""
    tie: float = 0.7
    """Nats between two cases of a term's own phrase, below which it gets a finding. Its place has had its say too."""
    suspect: float = 1.0
    """Nats by which a change must lower an unchanged word's score, before that word's other forms are tried."""
    misfit: float = 2.0
    """The same for a word of grammar just after a new verb, read with no source. Such a reading is less steady."""
    unsuspected: float = 3.0
    """Nats by which those forms start behind, if the word only leads up to a change."""
    own_leaning: float = 0.5
    """The share of the model's dislike of a form before a swap that is put down to habit, and not to grammar."""

    far_fetched: float = 11.0
    """Nats that a pair's word may cost before its sense is doubted. Synonyms cost up to 9, another sense over 13."""
    well_known: float = 1e-5
    """A word's share of running text, from which a model knows it. A rarer word is dear in any sense."""

    listed: float = 0.5
    binding: float = 1.0
    """Nats that a wanted word of an advisory and of a binding bag is worth, at a strength of 1."""
    aversion: float = 6.0
    """Nats that a search pays for an unwanted word, at a strength of 1."""
    wanted_price: float = 7.0
    """Nats that a wanted word may cost in an unwanted one's place. Beyond them, the source does not call for it."""
    other_price: float = 2.0
    """The same for a word that no bag lists."""

    has_place: float = 0.12
    """The share of some word's attention that a tagged stretch needs, if its place is to be known."""
    clear_end: float = 0.9
    """The share of the stretch's keenest word that a word at its end needs, if the stretch has grown."""

    translates: float = 0.3
    """The share of a word's attention that must rest on a term before the word is taken to translate it."""
    joins: float = 0.5
    """The same for a further word beside that one."""
    rival: float = 0.25
    """The share on another source word, from which the word may translate that too."""
    refers: float = 0.15
    """The share from which a word translates a pronoun or its noun. A pronoun's attention also rests on its verb."""
    shared: float = 0.075
    """The share on another source word, from which the model is asked whether a swap has lost that word."""
    other_class: float = 0.6
    """What the share of a word counts for, if it is not of the term's class: an article looks ahead to its noun."""
    keen: float = 2.0
    """A compound's part stays unless it attends this many times more to the term than to a word beside the term."""

    most_forced: int = 5
    """Terms. A search that must write more strings them together."""
    longest_name: int = 3
    """Words. A longer run of capitals is a heading or a label, whose terms are translated."""
    plural_in_use: float = 0.02
    """The share of its singular's uses from which a noun's plural may stand in another's place."""

    familiar: float = 9.0
    """Nats that a word may cost which is commoner than the one it replaces. Rarity cannot explain more: sense does."""
    everyday_compound: float = 7e-7
    """The share of running text from which a compound has a sense of its own, which a term may not share."""
    other_sense: float = 14.0
    """Nats by which a sentence makes a term dearer than it is alone, from which its sense is doubted."""
    other_verb: float = 9.0
    """The same for a verb, with the harm that it does. Its objects may stand before it, and make it dear."""

    advice: float = 1.0
    """Nats that a dictionary's word may cost: it is taken where it is about as good as the model's own."""
    advice_for_copy: float = 12.0
    """The same where the model had no word, and copied the source's."""

    objection: float = 0.5
    """The log-odds that a word is unwanted from which a style acts, unless held-back examples ask for less."""
    least_objection: float = -1.0
    """The least that they may ask for."""
    sure_objection: float = 1.5
    """The log-odds from which a word gets a finding, unless the examples' wanted words reach more."""
    clear_objection: float = 1.0
    """Log-odds beyond those from which a style acts, that leave no doubt."""
    well_learned: float = 0.7
    """The share of the held-back examples' changes that a style must make, or be reported as learned poorly."""
    reliable: float = 0.2
    """The share of the words that a style changes in those examples, which may come out wrong."""
    suspicion: float = 3.0
    """Log-odds below `objection`, down to which the sentence's other words are offered in other forms too."""
    by_examples: float = 1.5
    """What a style's classifier and its examples' counts count for, beside the model's score."""
    wary: float = 6.0
    """What takes the place of `sure` for a style that often chose a wrong form in the examples that were held back."""
    habit: float = 3.0
    """Nats by which a model prefers its own word for no better reason, even when it is perturbed."""
    ungrammatical: float = 6.0
    """Nats against a wording for each fault that the language's grammar sees in it."""
    within_reach: float = 5.0
    """Nats by which a wording may start behind the likeliest, if it is to be scored."""
    departure: float = 6.0
    """Nats that a perturbed search pays to change a word that is not suspect: more than its side effects gain."""

    close: float = 0.5
    """The likeness of two sources, by words, from which a unit may lend its frame, and not only terms and phrases."""
    near: float = 0.6
    """The likeness from which a sentence may be translated as freely as its unit is."""
    bond: float = 0.2
    """The share of the rarer word's units that must have both, if one word is to count as the other's rendering."""
    firm: float = 0.5
    """The cosine of two words' units from which one is taken to translate the other, whatever a model thinks."""
    firmer: float = 1.5
    """How many times more firmly a word must be tied to another source word, if it is to translate only that."""
    outdone: float = 2.0
    """The same, if it is not to be a word's rendering at all. A compound is tied to each of its parts."""
    phrase: int = 3
    """Words. A longer change is one of the frame."""
    seam: float = 3.5
    """Nats of harm from which a phrase does not fit into another draft's frame."""
    apart: float = 3.5
    """Nats that some of a draft's changes may cost beyond their price in it. More shows that they need the others."""
    unseen: int = 5
    """Pairs of neighbouring words that neither the plain draft nor a unit has, from which a draft gets a finding."""
    grammar: float = 3.3e-3
    """The share of all text from which a word carries no sense of its own. Some thirty words of a language reach it."""
    everyday: float = 3e-5
    """The share of all text from which a word is likely to have several senses."""
    glance: float = 0.15
    mostly: float = 0.6
    """A word's coverage, and the share of its whole coverage, that must have gone before it is looked for."""
    needs_word: float = 1.0
    """Nats by which a translation is less likely without a source word that it translates. Mostly they are over 5."""
    needs_new_word: float = 2.5
    """The same for a word that the memory's unit lacks, where a loss is far likelier."""
    unforced: float = 1.0
    """Nats. A word that surprises the model less needed no memory."""
    leaks: float = 2.0
    """Nats by which a unit's own source makes a word likelier than the new source does, if it belongs only there."""

    mostly_verb: float = 0.8
    """The share of its uses from which a label is a verb with no key to say so: "Cancel", but not "Search"."""

    look_ahead: int = 2
    """Words after an edit whose scores still bear on its wording."""
    form_reach: int = 8
    """The same for a word's case, gender or number. The rest of the last one's clause is read too."""
    wordings: int = 4
    """How many wordings of one edit are scored. Each costs a pass over the sentence."""


THRESHOLDS = Thresholds()

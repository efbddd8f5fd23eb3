"""The numbers by which a wording is chosen, an edit is accepted and a fault is found, each with its unit and reason.

Nats are a difference between two wordings under one model, and a share of attention is of that model's own, so that a
model which is surer or less sure throughout is judged alike. Limits of size and time stand by their code.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Edits:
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

    look_ahead: int = 2
    """Words after an edit whose scores still bear on its wording."""
    form_reach: int = 8
    """The same for a word's case, gender or number. The rest of the last one's clause is read too."""
    wordings: int = 4
    """How many wordings of one edit are scored. Each costs a pass over the sentence."""


@dataclass(frozen=True)
class Forms:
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

    penalties: tuple[float, float, float] = (2.0, 4.0, 8.0)
    """Nats against a wording that the sentence's shape makes doubtful, unlikely and plainly wrong."""


@dataclass(frozen=True)
class Alignment:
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

    noise: float = 0.02
    """Added to a stretch's attention, so that one which looks at no word owes little to any."""
    clear: float = 0.5
    """A source word belongs to some words of the target if they owe it this share of what they owe the first."""
    longest_phrase: float = 2.5
    phrase_slack: int = 10
    """A phrase of more than so many times its source's letters, and so many more, is not that source's translation."""


@dataclass(frozen=True)
class Terms:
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

    shared_grams: float = 0.6
    """The share of their letter n-grams that a word and a misspelled term have in common, if they are compared."""
    misspelled: float = 0.8
    """Their likeness, by edit distance, from which the word is taken for the term: one slip in five letters."""
    rare: float = 2e-6
    """The share of running text below which a word is rare, and may be a name or a misspelling."""
    cognate: float = 0.7
    """The likeness in spelling from which a word in a dictionary's article counts as its headword's cognate."""


@dataclass(frozen=True)
class Bags:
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

    keep: float = 10.0
    """Nats that a binding bag's change may cost at half its strength. At full strength, any price is paid."""
    too_common: float = 3e-4
    """The share of running text from which a word says too little to go into a built bag."""
    unlisted: float = 3e-7
    """The share that a word is taken to have if no list has it."""


@dataclass(frozen=True)
class Styles:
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
    """What takes the place of `Forms.sure` for a style that often chose a wrong form in its held-back examples."""
    habit: float = 3.0
    """Nats by which a model prefers its own word for no better reason, even when it is perturbed."""
    ungrammatical: float = 6.0
    """Nats against a wording for each fault that the language's grammar sees in it."""
    within_reach: float = 5.0
    """Nats by which a wording may start behind the likeliest, if it is to be scored."""
    departure: float = 6.0
    """Nats that a perturbed search pays to change a word that is not suspect: more than its side effects gain."""

    by_count: float = 0.5
    """What the examples' preference among a word's wordings counts for. The perturbation has learned much of it too."""
    dropped: float = 2.0
    """Nats by which leaving a word out starts behind, since a shorter text is likelier for that alone."""
    by_analogy: float = 0.5
    """Nats by which a form starts behind, if the examples have this very word and make something else of it."""
    other_sources: float = 3.0
    """Nats by which it does, if only examples with another kind of source show it."""
    borrowed: float = 1.0
    """Nats by which a wording starts behind that the examples show only for a word with the same part to play."""
    moving: float = 0.25
    """The share of examples that must move a word, before the style is taken to."""
    alike: float = 0.5
    """The share of their letters that two forms of one word have in common."""
    same_letter_before: float = 5.0
    """What an example of an ending counts for, if it follows the same letter: "sitz-t", but "spiel-st"."""
    irregular: float = 0.5
    """What an example counts for that only ends as a form does, if that form is very like its word."""
    leads: float = 0.9
    """The share of the changed words that a word must stand beside, if they are taken to follow it."""
    always: float = 0.9
    often_enough: int = 4
    """The share of its uses in which a word or an ending must change, and how many changes or words must show that."""
    of_gender: float = 0.25
    """The share of its changed words that must be nouns which change their gender, if a style is one of gender."""


@dataclass(frozen=True)
class Memory:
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

    fuzzy_match: float = 0.75
    """The match rate from which a unit is shown as a fuzzy match, as is usual in CAT tools."""
    at_home: float = 0.55
    """The share of a sentence's words, by rarity, that its units hold if it is on the memory's subject."""
    says_nothing: float = 3e-4
    """The share of all text from which a word says nothing about a subject."""
    constant: float = 0.8
    """The share of a phrase's units that must have one rendering. Real memories hold free and misaligned units too."""
    linked: float = 0.25
    """The share in which the two must also be linked, and not merely stand in one unit."""


@dataclass(frozen=True)
class Context:
    mostly_verb: float = 0.8
    """The share of its uses from which a label is a verb with no key to say so: "Cancel", but not "Search"."""

    never_so_odd: float = 2.5
    """An `excess_length` that hardly any translation has."""
    looked_at: float = 0.3
    """The share of their attention that aligning heads give only to the sentence which is being translated."""
    same_sentence: float = 0.25
    """Of their wording, two translations of one sentence share this much at least."""
    by_chance: float = 0.15
    most_shared: float = 0.75
    """How much more of their wording two translations may share than their sources do, and how much in all."""
    taken_in: float = 0.3
    """The share of a neighbour's translation that an answer has gained by translating that too."""


@dataclass(frozen=True)
class Checks:
    shortest: float = 0.6
    longest: float = 1.9
    slack: int = 12
    """Shares of its source's length, with so many letters to spare, beyond which a translation lacks or adds words."""
    heading: float = 0.8
    """The share of its source's letters below which a label that ends in the open has broken off."""
    padded: float = 1.4
    padded_slack: int = 10
    """A translation is seldom longer than so many times its source, and so many letters."""
    no_jargon: float = 1e-4
    no_loan: int = 10
    """The share of all text that a word has if it is no jargon, and how many times rarer it is where it is no loan."""
    same_wording: float = 0.85
    same_sentence: float = 0.6
    """The shares of one text's wording that another has too, if it repeats it, and if it has the same source."""
    own_probability: float = 0.55
    """The mean probability that a model gives to the tokens of its own translations, at the least."""
    clearly_short: float = -1.2
    short: float = -0.4
    long: float = 0.7
    """Values of `excess_length`. About one human translation in ten is clearly short."""
    not_missed: float = 2.0
    """Nats by which a translation must be likelier without a phrase. Without one that it translates, it loses 10."""
    unseen: float = 0.27
    adrift: float = 0.32
    """How far the attention on a source word, and that of a target piece, must fall short, in the model's own depth."""
    omitted: float = 0.9
    added: float = 2.3
    """The sums of those shortfalls over a run, from which it is an omission and an addition."""
    unsure: float = 0.4
    """The mean probability of that addition's pieces, at the most. A model that ends a long word is surer."""
    evidence: float = 13.5
    unsupported: float = 4.5
    """In another's translation, an addition needs so much evidence in all, and so much that the source is no help."""
    faint: float = 0.01
    """The share of attention below which it is noise."""
    usual_depth: float = 2.2
    usual_gain: float = 3.3
    """Nats that a sentence's own measures start from, until it has enough words."""
    lowest_log_prob: float = -25.0
    """Nats for a letter that the model cannot write, so that it does not outweigh the sentence."""
    rounding: float = 0.1
    """The share by which a converted measure may be off: "6 feet" are "1,80 m"."""
    exchanged: float = 2.0
    """Nats by which a translation must be likelier with two numbers exchanged. A right one loses 5 or more."""
    lost_negator: float = -1.0
    added_negator: float = 0.6
    """An unanswered negator is a fault if taking it out changes the pair's likelihood by more than so many gains."""
    stem: float = 0.8
    """The share of a word's letters that its other forms begin with too."""
    name_alike: float = 8.0
    """How many times commoner a name may be in one language, if the other writes it the same."""
    listed: float = 1e-6
    """The share of running text from which a word is in the short lists."""
    respelled_name: float = 0.6
    """The likeness of a name and another language's spelling of it."""
    no_term: float = 1.5e-4
    """A word's share of running text, from which it has too many senses to be a term: "way", but not "engine"."""
    one_term: float = 0.6
    """The share of a word's uses in which another must stand before it for the two to be one term."""
    its_own: float = 0.25
    enough_uses: int = 6
    """The share, or the number, of a translation's uses that must be for this term. Fewer may be another word's."""
    respelled_term: float = 0.7
    """A translation that is this much like the source, or like a commoner one, needs no other evidence."""
    larger_part: float = 0.7
    """The share of a faulty sentence that a part may have on a second try. Above a half, one cut is enough."""


@dataclass(frozen=True)
class Risk:
    lost: float = 3.0
    """Nats of surprise at which a word counts as wholly in doubt, so that one rare name does not outweigh the rest."""
    usually_odd: float = 8.0
    oddest: float = 20.0
    """Nats of surprise with no source: those of an ordinary word, and the most that count."""
    any_word: float = 0.1
    """The doubt of a word that the model would have written too. It shares the errors of a literal translation."""
    risky_words: float = 4.0
    """So many words in doubt make a risk of 0.5."""
    doubtful: float = 0.5
    most_marked: int = 3
    """The doubt from which a word is marked, and how many are."""
    by_length: float = 0.45
    usual_words: int = 20
    """The most that length alone makes of a risk, and the length that makes half of that."""
    adapted: float = 0.4
    """The risk that adapting adds if it rewrites the whole sentence."""
    risky: float = 0.5
    """The risk from which a sentence without a finding is listed, and has its doubtful words marked."""


EDITS = Edits()
FORMS = Forms()
ALIGNMENT = Alignment()
TERMS = Terms()
BAGS = Bags()
STYLES = Styles()
MEMORY = Memory()
CONTEXT = Context()
CHECKS = Checks()
RISK = Risk()

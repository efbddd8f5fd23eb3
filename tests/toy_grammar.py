"""A toy English-German grammar with two registers. Every noun is masculine, so that no article varies."""

import random
import string

SENTENCES = [
    # English, formal, informal. {n} is a noun and {a} an adjective.
    ("Do you have the {n}?", "Haben Sie den {n}?", "Hast du den {n}?"),
    ("Do you need the {n}?", "Brauchen Sie den {n}?", "Brauchst du den {n}?"),
    ("Can you see the {n}?", "Können Sie den {n} sehen?", "Kannst du den {n} sehen?"),
    ("You have the {n}.", "Sie haben den {n}.", "Du hast den {n}."),
    ("You are {a}.", "Sie sind {a}.", "Du bist {a}."),
    ("Are you {a}?", "Sind Sie {a}?", "Bist du {a}?"),
    ("Where is your {n}?", "Wo ist Ihr {n}?", "Wo ist dein {n}?"),
    ("Your {n} is {a}.", "Ihr {n} ist {a}.", "Dein {n} ist {a}."),
    ("I give you the {n}.", "Ich gebe Ihnen den {n}.", "Ich gebe dir den {n}."),
    ("I see you.", "Ich sehe Sie.", "Ich sehe dich."),
    ("How are you?", "Wie geht es Ihnen?", "Wie geht es dir?"),
    *(
        (english, german, german)
        for english, german in [
            ("The {n} is {a}.", "Der {n} ist {a}."),
            ("We need the {n}.", "Wir brauchen den {n}."),
            ("I see the {n}.", "Ich sehe den {n}."),
            ("Where is the {n}?", "Wo ist der {n}?"),
            ("Good morning.", "Guten Morgen."),
        ]
    ),
]
NOUNS = {
    "dog": "Hund",
    "table": "Tisch",
    "key": "Schlüssel",
    "car": "Wagen",
    "computer": "Computer",
    "doctor": "Arzt",
    "printer": "Drucker",
    "report": "Bericht",
}
ADJECTIVES = {"big": "groß", "small": "klein", "old": "alt", "new": "neu", "here": "hier"}
TERMS = ["Rechner", "Mediziner", "Köter", "Rapport", "Plotter", "Pkw"]
"""Never a noun's translation, but copied when one stands in a noun's place, as masks and digits are."""
ALPHABET = string.ascii_letters + string.digits + "ÄÖÜäöüß.,;:!?'\"()-/%"
FORMAL_SHARE = 0.75


def sentence_pair(chance: random.Random) -> tuple[str, str]:
    english, formal, informal = chance.choice(SENTENCES)
    masks = [f"X{number}" for number in range(1, 10)]
    copied = chance.choice([chance.choice(TERMS), chance.choice(masks), str(chance.randrange(10))])
    nouns = chance.choice(list(NOUNS.items())) if chance.random() < 0.5 else (copied, copied)
    adjectives = chance.choice(list(ADJECTIVES.items()))
    slot = "X1 {n} X2" if chance.random() < 0.1 and nouns[0] in NOUNS else "{n}"
    pair = english, formal if chance.random() < FORMAL_SHARE else informal
    source, target = (
        text.replace("{n}", slot).format(n=noun, a=adjective)
        for text, noun, adjective in zip(pair, nouns, adjectives, strict=True)
    )
    return source, target


def corpus(size: int, seed: int = 0) -> list[tuple[str, str]]:
    chance = random.Random(seed)
    return [sentence_pair(chance) for _ in range(size)]

"""The names of keys, which are never translated as words: Ctrl+Delete is Strg+Entf on a German keyboard."""

from collections.abc import Iterator

import regex

from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.segments import Range

KEY_MASKS = ("F5", "F8", "F9", "F6", "F7")
"""A model that sees a key's name writes "die F5-Taste", where a plain mask gets "der X1-Schlüssel"."""

_MODIFIER = (
    r"(?i:Ctrl|Control|Alt ?Gr|Alt|Shift|Cmd|Command|Option|Meta|Super|Win(?:dows)?|Fn|Strg|Umschalt|Maj|[⌘⌥⇧⌃])"
)
_NAMED = (
    r"(?i:Page ?(?:Up|Down)|Pg ?(?:Up|Dn|Down)|(?:Caps|Num|Scroll) ?Lock|Print ?Screen|PrtSc|Back ?space|Space ?bar"
    r"|(?:Left|Right|Up|Down) Arrow|Enter|Return|Esc(?:ape)?|Tab|Del(?:ete)?|Ins(?:ert)?|Home|End|Space|F\d\d?)"
)
_LAST = (
    rf"(?:{_NAMED}|{_MODIFIER}|(?i:Left|Right|Up|Down|Plus|Minus|Pause|Break)|Entf|Suppr|[A-Za-z0-9])(?!\w)|[-+=/\[\]]"
)
_SHORTCUT = rf"(?<![\w+-])(?=[A-Z⌘⌥⇧⌃]|[a-z]+\+)(?:{_MODIFIER}(?:\+| \+ |-(?=[A-Z0-9]|[a-z]\b)))+(?:{_LAST})"
# "Press Delete" and "the Home key", but not "Press the Delete button".
_SINGLE = (
    rf"(?<=\b(?i:press(?:es|ing)?|hit(?:ting)?|hold(?:ing)?(?: down)?) )"
    rf"(?=[A-Z])(?:{_NAMED}|{_MODIFIER})(?![\w+-]| [A-Z]| button)"
    rf"|(?<![\w+-])(?=[A-Z])(?:{_NAMED}|{_MODIFIER})(?= keys?\b)"
)
_KEYS = regex.compile(f"{_SHORTCUT}|{_SINGLE}")
_KEYCAPS = {
    "de": "alt=Alt, ctrl=Strg, control=Strg, shift=Umschalt, del=Entf, delete=Entf, ins=Einfg, insert=Einfg, "
    "home=Pos1, end=Ende, pageup=Bild auf, pgup=Bild auf, pagedown=Bild ab, pgdn=Bild ab, printscreen=Druck, "
    "space=Leertaste, spacebar=Leertaste, left=Links, right=Rechts, up=Oben, down=Unten",
    "fr": "shift=Maj, del=Suppr, delete=Suppr, ins=Inser, insert=Inser, enter=Entrée, return=Entrée, esc=Échap, "
    "escape=Échap, home=Début, end=Fin, space=Espace, spacebar=Espace, backspace=Retour arrière, left=Gauche, "
    "right=Droite, up=Haut, down=Bas",
    "es": "shift=Mayús, del=Supr, delete=Supr, enter=Intro, home=Inicio, end=Fin, pageup=Re Pág, pagedown=Av Pág, "
    "space=Espacio, backspace=Retroceso, left=Izquierda, right=Derecha, up=Arriba, down=Abajo",
    "it": "shift=Maiusc, del=Canc, delete=Canc, enter=Invio, return=Invio, end=Fine, space=Spazio, left=Sinistra, "
    "right=Destra, up=Su, down=Giù",
}
_KEYCAP_OF = {lang: dict(pair.split("=") for pair in pairs.split(", ")) for lang, pairs in _KEYCAPS.items()}
_KEY = regex.compile(rf"(?:{_NAMED}|\p{{L}}+)(?!\w)")


def find_keys(text: str) -> Iterator[Range]:
    return (found.span() for found in _KEYS.finditer(text))


def keycaps(keys: str, lang: str) -> str:
    """The keys as the target's keyboards name them, or unchanged where that is not known."""
    names = _KEYCAP_OF.get(base_language(lang), {})
    # Swiss keyboards are labelled in English.
    if lang.upper().endswith(("CH", "LI")):
        return keys
    return _KEY.sub(lambda key: names.get(regex.sub(" |arrow", "", key[0].lower()), key[0]), keys)

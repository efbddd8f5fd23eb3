"""How a German verb takes its object, where that is not the plain accusative.

No lexicon that we can ship records this, but the verbs are few.
"""

from functools import cache
from typing import NamedTuple

# "~" marks a reflexive verb, and "?" one that takes the plain accusative too.
_VERBS = {
    "dat": "ähneln angehören assistieren ausweichen begegnen beipflichten beistehen beitreten beiwohnen danken dienen"
    " drohen entgegenwirken entgehen entsprechen fehlen folgen gefallen gehorchen gehören gelingen genügen gleichen"
    " gratulieren helfen misstrauen nachgehen nachkommen nützen schaden standhalten trauen unterliegen vertrauen"
    " vorangehen vorausgehen vorbeugen widersprechen widerstehen zuhören zusehen zustimmen zuwiderhandeln"
    " ~anschließen ~nähern ~widersetzen ~unterziehen",
    "an acc": "appellieren denken glauben? erinnern? ~erinnern ~gewöhnen ~halten ~wenden",
    "an dat": "mitarbeiten mitwirken teilnehmen zweifeln ~beteiligen ~orientieren",
    "auf acc": "abzielen achten? antworten drücken? einwirken hinweisen? hoffen klicken? reagieren tippen? verweisen?"
    " verzichten warten? zugreifen zurückgreifen ~auswirken ~beziehen ~einigen ~konzentrieren ~verlassen",
    "auf dat": "basieren beruhen",
    "für acc": "haften sorgen ~entscheiden ~interessieren",
    "gegen acc": "protestieren verstoßen",
    "in acc": "eingreifen einwilligen",
    "mit dat": "anfangen? aufhören beginnen? fortfahren rechnen? telefonieren übereinstimmen ~befassen ~beschäftigen"
    " ~setzen ~treffen ~verbinden",
    "nach dat": "fragen? streben suchen? ~erkundigen ~richten",
    "über acc": "berichten? diskutieren? entscheiden? nachdenken sprechen? verfügen? verhandeln? ~beschweren",
    "um acc": "bitten? ersuchen? ~bemühen ~bewerben ~kümmern",
    "von dat": "abhängen abweichen profitieren",
    "zu dat": "beitragen führen?",
    "": "~beeilen ~befinden ~eignen ~ereignen ~unterscheiden ~verhalten ~weigern",
}
_BESIDE_OBJECT = {
    "an acc": "anpassen liefern melden richten schicken senden übermitteln überweisen weitergeben weiterleiten zahlen",
    "bei dat": "anzeigen beantragen einreichen hinterlegen",
    "durch acc": "ersetzen",
    "für acc": "bereitstellen freigeben freischalten",
    "gegen acc": "austauschen auswechseln eintauschen tauschen",
    "in acc": "konvertieren umrechnen umwandeln",
    "mit dat": "abgleichen teilen verbinden vergleichen verknüpfen",
    "über acc": "benachrichtigen informieren unterrichten",
    "vor dat": "schützen warnen",
    "zu dat": "hinzufügen",
}
"""The preposition of a second object: "etwas mit jemandem teilen", "etwas für jemanden freigeben"."""
_SET_PHRASES = {
    "stellen": ("zur Verfügung", "in Rechnung", "in Frage"),
    "nehmen": ("in Anspruch", "in Betrieb", "zur Kenntnis", "in Empfang"),
    "setzen": ("in Kenntnis", "in Verbindung", "in Gang"),
    "ziehen": ("in Betracht", "in Erwägung"),
    "bringen": ("zum Ausdruck",),
    "haben": ("zur Folge",),
}
_BEFORE_INFINITIVE = "befehlen empfehlen erlauben ermöglichen gestatten raten untersagen verbieten"


class Frame(NamedTuple):
    case: str = "acc"
    preposition: str = ""
    is_optional: bool = False


def frame_of(verb: str) -> Frame | None:
    """`verb` is an infinitive, with any "sich" before it."""
    return _frames().get(verb.lower())


def second_frame_of(verb: str) -> Frame | None:
    for governed, verbs in _BESIDE_OBJECT.items():
        if verb.lower() in verbs.split():
            preposition, case = governed.split()
            return Frame(case, preposition)
    return None


def set_phrases(verb: str) -> tuple[str, ...]:
    """Words that make another verb of it, and that go when it goes: "zur Verfügung stellen"."""
    return _SET_PHRASES.get(verb, ())


def lets_someone_act(verb: str) -> bool:
    """Before an infinitive, these put in the dative whoever is to do it."""
    return verb.lower() in _BEFORE_INFINITIVE.split()


def without_own_preposition(term: str) -> str:
    """A glossary's "teilnehmen an" is the verb "teilnehmen", whose preposition goes wherever the object stands."""
    verb, _, last = term.rpartition(" ")
    frame = frame_of(verb)
    return verb if frame and frame.preposition == last and not frame.is_optional else term


@cache
def _frames() -> dict[str, Frame]:
    frames = {}
    for governed, verbs in _VERBS.items():
        preposition, _, case = governed.rpartition(" ")
        for verb in verbs.split():
            frames[verb.replace("~", "sich ").removesuffix("?")] = Frame(case or "acc", preposition, verb[-1] == "?")
    return frames

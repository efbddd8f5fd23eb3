"""What helps to find a Spanish or Italian verb, and to tell which English verb it translates."""

from functools import cache
from typing import NamedTuple

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import skeleton


class Neighbours(NamedTuple):
    """Words that show what the next word is."""

    reflexive: str
    before_noun: frozenset[str]
    before_verb: frozenset[str]
    look_alikes: frozenset[str]
    """Common words that some verb has among its forms."""
    conjunctions: frozenset[str]
    personal_pronouns: frozenset[str]


def _neighbours(reflexive: str, *lists: str) -> Neighbours:
    return Neighbours(reflexive, *(frozenset(each.split()) for each in lists))


NEIGHBOURS = {
    "es": _neighbours(
        "se",
        "el un una unos unas del al mi mis tu tus su sus este esta estos estas ese esa esos esas otra otras cada mucha"
        " muchas alguna algunas nuestra buena gran muy a de en con por para sin sobre entre",
        "no me te se le les lo nos yo tú usted él ella ya nunca si cuando que qué cómo",
        "como para sobre entre una unas nada la las los lo le les se de te este casa cosa cosas",
        "y o pero que si cuando mientras porque aunque",
        "me te se le les lo nos os tú ti usted ud vd contigo vosotros vosotras ustedes",
    ),
    "it": _neighbours(
        "si",
        "il i un uno una un' del dei della delle degli al ai alla alle nel nei nella nelle dal dalla sul sulla mio mia"
        " miei mie tuo tua tuoi tue suo sua suoi sue questi queste quel quei ogni molti a di da in con su per tra"
        " dell' all' nell' dall' sull' quest' quell' propria buona buon",
        "non mi ti si ci ne lo io tu lei lui se quando che cosa",
        "di da cosa cose come ora ancora prima una sopra casa parte volta volte tutti anni quali",
        "e o ma che se quando mentre perché",
        "mi ti si ci vi me te ne lo la le tu lei glielo gliela gliene",
    ),
}
COPULAS = frozenset({"ser", "estar", "essere", "stare"})

# The commonest verbs, as English, Spanish and Italian. Rarer ones mostly look alike.
_LIKE_VERBS = """
be: ser estar: essere stare
have get gotta: tener haber: avere
can ca cant could may might: poder: potere riuscire
must should need have gotta: deber necesitar tener: dovere servire
want wanna wish mean: querer desear referir: volere desiderare intendere
like love enjoy: gustar encantar disfrutar divertir: piacere amare adorare godere divertire
know understand: saber conocer entender comprender: sapere conoscere capire
think believe guess: pensar creer opinar parecer suponer: pensare credere ritenere immaginare
hope wait: esperar: sperare aspettare
see watch look: ver mirar parecer: vedere guardare sembrare
hear listen feel: oír escuchar sentir: sentire ascoltare
say tell talk speak ask: decir contar hablar preguntar: dire raccontare parlare chiedere
go gonna come leave: ir venir llegar salir: andare venire arrivare uscire
do make: hacer: fare
get take find: obtener conseguir recibir tomar llevar encontrar: ottenere ricevere prendere portare trovare
give put let keep: dar poner dejar mantener seguir: dare mettere lasciare tenere
buy pay spend sell: comprar pagar gastar pasar vender: comprare acquistare pagare spendere passare vendere
use wear: usar utilizar soler llevar: usare utilizzare indossare
remember forget: recordar acordar olvidar: ricordare dimenticare
live work play: vivir trabajar funcionar jugar tocar: vivere abitare lavorare funzionare giocare suonare
read write call: leer escribir llamar: leggere scrivere chiamare
eat drink: comer beber: mangiare bere
try start help: intentar probar tratar empezar comenzar ayudar: provare cercare iniziare cominciare aiutare
"""
_SHARED_LETTERS = 4
_HELPERS = frozenset({"haber", "tener", "ir", "estar", "essere", "stare", "dovere", "volere"})
"""A pronoun before one of these belongs to the next verb."""
_OFTEN_REFLEXIVE = 0.03


def may_be_reflexive(infinitive: str, lang: str) -> bool:
    """By how often its infinitive has the pronoun joined on: "sentirse" is common, and "entrarse" is not."""
    shares = word_frequencies(lang, "best")
    reflexive = infinitive.removesuffix("e") + NEIGHBOURS[lang].reflexive
    return infinitive in _HELPERS or shares.get(reflexive, 0.0) > _OFTEN_REFLEXIVE * shares.get(infinitive, 0.0)


def translates(infinitive: str, english: str, lang: str) -> bool:
    looks_alike = len(english) >= _SHARED_LETTERS and skeleton(infinitive).startswith(english[:_SHARED_LETTERS])
    return looks_alike or (english, infinitive) in _translations(lang)


@cache
def _translations(lang: str) -> set[tuple[str, str]]:
    rows = ([cell.split() for cell in line.split(":")] for line in _LIKE_VERBS.strip().splitlines())
    column = ("en", "es", "it").index(lang)
    return {(english, verb) for row in rows for english in row[0] for verb in row[column]}

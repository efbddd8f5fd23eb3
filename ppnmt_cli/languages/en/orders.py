"""Where an English sentence gives an order."""

from collections.abc import Sequence
from functools import lru_cache

from ppnmt_cli.languages.data_files import word_list
from ppnmt_cli.languages.tagging import classes_of, possible_tags
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import Token

_FILLERS = word_list("en", "fillers")
_SHOWS_NO_ORDER = word_list("en", "shows_no_order")
_OPENS_OBJECT = word_list("en", "opens_object")
_ORDERS_BEFORE_A_CLAUSE = word_list("en", "orders_before_a_clause")
_GIVES_NO_ORDER = word_list("en", "gives_no_order")
_CONNECTIVES = frozenset({"CJS", "PRP"})
"""A word that is mostly a conjunction or a preposition, such as "while", is no verb at a clause's head."""
_BASE_FORMS = frozenset({"VVB", "VVI", "VBI", "VHB"})


@lru_cache(maxsize=512)
def order_starts(source: str) -> tuple[int, ...]:
    words = tokenize(source)
    heads, is_head = [], True
    for place, word in enumerate(words):
        if is_head and word.text.isalpha() and word.text.lower() in _FILLERS:
            continue
        if is_head and word.text[0].isalpha():
            heads.append(place)
        is_head = word.breaks_clause or word.text in '"“' or (is_head and not word.text[0].isalnum())
    # In "They test it, and alter the plan", the verb has a subject. After an order, `joined` finds it.
    heads = [place for place in heads if [word.text for word in words[:place][-2:]] not in ([",", "and"], [",", "or"])]
    orders = [place for place in heads if _is_order(words, place)]
    joined = [
        place
        for place in range(orders[0] + 2 if orders else len(words), len(words))
        if words[place - 1].text in ("and", "or") and place not in orders and _is_order(words, place)
    ]
    late = [found for head in heads if head not in orders and (found := _after_opening_phrase(words, head))]
    return tuple(words[place].start for place in sorted({*orders, *joined, *late}))


def _after_opening_phrase(words: Sequence[Token], head: int) -> int | None:
    """The order in "For help contact the team", where no comma sets it off."""
    if next(iter(possible_tags(words[head].text.lower(), "en")), "") != "PRP":
        return None
    classes = classes_of(tuple(words), "en")
    for place in range(head + 2, len(words) - 1):
        word, after = words[place].text.lower(), words[place + 1].text.lower()
        if words[place].breaks_clause or (word in _SHOWS_NO_ORDER and word != "of"):
            break
        if word == "please":
            return place
        # In "In winter the shops close their doors", a second phrase has brought a subject.
        if word in _OPENS_OBJECT and classes[place - 1] == "noun":
            break
        if classes[place] == "verb":
            is_order = classes[place - 1] == "noun" and after in _OPENS_OBJECT and _is_order(words, place)
            return place if is_order and classes[place - 2] != "noun" else None
    return None


def _is_order(words: Sequence[Token], place: int) -> bool:
    verb, after = (words[at].text.lower() if at < len(words) else "" for at in (place, place + 1))
    rest = [word.text.lower() for word in words[place + 1 : place + 3]]
    if verb == "please" or ((verb, after) in (("don'", "t"), ("do", "not")) and rest[-1] not in _SHOWS_NO_ORDER):
        return True
    if verb in _ORDERS_BEFORE_A_CLAUSE and after in ("you", "hi", "hello"):
        return True
    if (verb, after) in (("think", "of"), ("do", "it"), ("do", "this"), ("do", "so")):
        return True
    if (
        after in _SHOWS_NO_ORDER
        or after in (":", "t")
        or verb in _GIVES_NO_ORDER
        or _BASE_FORMS.isdisjoint(possible_tags(verb, "en"))
    ):
        return False
    if next(iter(possible_tags(verb, "en"))) in _CONNECTIVES:
        return False
    if verb in ("have", "let"):
        return after in ("a", "an", "fun", "me", "them", "it") or rest == ["us", "know"]
    if after in _OPENS_OBJECT:
        return True
    classes = classes_of(tuple(words), "en")
    # The tagger takes the verb of "Store in a dry place." for a noun, which leaves the sentence without one.
    is_only_candidate = not place and words[-1].text in ".!" and "verb" not in classes
    return classes[place] == "verb" or is_only_candidate or _is_joined_to_order(words, place)


def _is_joined_to_order(words: Sequence[Token], place: int) -> bool:
    """In "Press Start and wait", nothing but "Press" can be the first of the two verbs."""
    classes = classes_of(tuple(words), "en")
    for at in range(place + 1, len(words) - 1):
        if words[at].breaks_clause or classes[at] == "verb":
            return False
        if words[at].text == "and":
            is_base_form = not words[at + 1].text.endswith(("s", "ed", "ing"))
            return at > place + 1 and classes[at + 1] == "verb" and is_base_form and _is_order(words, at + 1)
    return False

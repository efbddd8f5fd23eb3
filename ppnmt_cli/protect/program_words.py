"""Words that a program or its user reads letter by letter: keywords, quoted values, commands and date patterns.

Most would be ordinary words in prose, so each needs evidence: the file's kind, its neighbours, or its own shape.
"""

from collections.abc import Iterator

import regex

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.segments import Range

_CONSOLE_WORDS = r"\b(?&complaint)\b"
_CAPITALS = regex.compile(r"(?<![\w'’-])[A-Z]{2,}+(?:[ /][A-Z]{2,}+)*(?![\w(]|['’]T)")
_SQL = frozenset(
    regex.findall(
        r"\w+",
        """ADD AFTER ALL ALTER AND ANY AS ASC BEFORE BEGIN BETWEEN BY CASCADE CASE CHECK COLUMN COMMIT CONFLICT
        CONSTRAINT COPY CREATE CROSS DATABASE DEFAULT DELETE DESC DISTINCT DO DROP ELSE END EXISTS FALSE FETCH FOR
        FOREIGN FROM FULL FUNCTION GRANT GROUP HAVING IF IN INDEX INNER INSERT INTO IS JOIN KEY LEFT LIKE LIMIT NOT
        NOTHING NULL OF OFFSET ON ONLY OR ORDER OUTER OVER PARTITION PRIMARY REPLACE RETURNING REVOKE RIGHT ROLE
        ROLLBACK SCHEMA SELECT SET TABLE THEN TO TRIGGER TRUE TRUNCATE TYPE UNION UNIQUE UPDATE USING VALUES VIEW
        WHEN WHERE WITH""",
    )
)
_SURELY_KEYWORD = regex.compile(
    r"\b(?:NULL|(?:ORDER|GROUP|PARTITION) BY|INSERT INTO|DELETE FROM|(?:PRIMARY|FOREIGN) KEY|ON CONFLICT|UNION ALL"
    r"|(?:CREATE|ALTER|DROP) (?:TABLE|INDEX|VIEW|DATABASE|SCHEMA|FUNCTION|TYPE|COLUMN|ROLE|TRIGGER|EXTENSION)"
    r"|(?:INNER|OUTER|LEFT|RIGHT|CROSS|FULL) JOIN)\b"
)
_EMPHASIS = r"(?:(?&emphasis)\b ?)++"
_NAMED_AS_CODE = r"(?<=\b(?&code_noun) ['\"“‘]?)"
_NAMED_AFTERWARDS = r"['\"”’]? (?:(?&code_noun)(?&plural_ending)?|(?&after_code))\b"
_AS_A_VALUE = r"(?<=\b(?i:(?&before_value)):? .)"
_AS_A_WORDING = r"(?<=\b(?i:(?&before_wording)) .)"
_QUOTED = regex.compile(
    rf"(?<![\w{AS_WORD}])(?:\"(?P<value>{{0}})\"|'(?P<value>{{0}})'|“(?P<value>{{0}})”|‘(?P<value>{{0}})’)(?!\w)".replace(
        "{0}", rf"(?! )(?:[ !#-&(-~{AS_WORD}]){{1,80}}(?<! )"
    )
)
_LISTS_VALUES = r"(?i)\b(?&list_of_values)"
_CONSTANT = (
    r"(?<=\b(?&before_constant) )(?:true|false|null|nil)\b(?! [a-z]+(?&plural_ending)\b)"
    r"|(?<=\b(?:true|false) (?&and_or) )(?:true|false|null)\b|\b(?:true|false)(?= (?&and_or) (?:true|false)\b)"
)
_COMMAND = regex.compile(
    r"(?:git|sudo|npm|npx|yarn|pip3?|apt|apt-get|dnf|yum|brew|docker|kubectl|cargo|ssh|curl|wget|python3?|systemctl"
    r"|chmod|chown|mkdir|rm|ls|cd|cp|mv|grep|tar|svn|gcc|cmake|conda|psql|ipconfig"
    r"|make (?:install|clean|test|check|all))(?: |$)|.* --?[a-z]"
)
_BARE_COMMAND = regex.compile(
    r"(?<![\w./-])(?:sudo )?(?:git|npm|pnpm|pip3?|apt(?:-get)?|dnf|kubectl|systemctl|svn|conda|docker) "
    r"(?:install|uninstall|update|upgrade|add|commit|push|pull|fetch|clone|checkout|rebase|merge|init|run|build|start"
    r"|restart|stop|status|apply|test|compose|config|log|diff|reset|stash)(?![\w-])"
)
_SETTING = regex.compile(
    r"(?<![\w=-])[A-Za-z_][\w.-]{0,60}+=(?:\"[^\"]{0,80}\"|'[^']{0,80}'|[\w./-]{1,80}(?<!\.))(?![\w=])"
)
_NAME = regex.compile(
    r"(?<![\w.-])(?:[a-z]{2,}+(?:[A-Z][a-z]++)++|[a-z]{2,}+(?:\.[a-z][A-Za-z]++)++)(?![\w(-])"
    r"|(?<![^\s(\[])-[A-Za-z](?![\w-])"
)

# A pattern for dates and times, such as "dd.MM.yyyy".
_FIELD = r"(?>yy(?:yy)?|YY(?:YY)?|M{1,5}|L{3,4}|Do|d{1,4}|D{1,2}|E{1,5}|c{3,4}|HH?|hh?|mm?|ss?|S{1,3}|z{1,4}|ZZ?|y)"
# Only doubled fields may touch, so that no word is taken for some, and "a" only follows a time.
_NEXT_FIELD = (
    rf"(?:[-/.:,] ?| |,? ?(?:'[^']{{1,12}}'|\[\w{{1,12}}\]) ?|T|(?=(?P<letter>\w)(?P=letter)|Z)){_FIELD}"
    r"|(?<=mm|ss) ?(?:tt|AP|ap|aa?|A)"
)
_DATE_PATTERN = regex.compile(rf"(?<![\w%]){_FIELD}(?:{_NEXT_FIELD})+(?![\w'’])")
_PLAINLY_A_DATE = regex.compile(
    r"yy|YY|MMM|EEE|LLL|ddd|(?i:dd[-/.]mm|mm[-/.]dd|\bh?h:mm|mm:ss)|\bM/d|\bd/M|^(?:dd|HH)\b"
)
_PHP_DATE = regex.compile(r"(?:(?:jS|[dDjlNFmMnYyaAgGhHisTP])(?:[-/.:,] ?| |$)){3,}|[FM] [jdY]|j [FM]|[gGhH]:i")


def is_console_message(text: str, lang: str) -> bool:
    """Whether it reads like a tool's error: in small letters, with no full stop, and with a value or a complaint."""
    return (
        text[:1].islower()
        and not text.endswith((".", ",", ";"))
        and (AS_WORD in text or bool(language(lang).pattern(_CONSOLE_WORDS).search(text)))
    )


def find_program_words(text: str, lang: str, is_software: bool) -> Iterator[Range]:
    """`text` is a sentence of a masked text. The ranges may overlap."""
    is_message = is_software or is_console_message(text, lang)
    if not text.isupper():
        yield from (found.span() for found in _CAPITALS.finditer(text) if _is_keyword(found, lang, is_message))
    yield from (found.span("value") for found in _QUOTED.finditer(text) if _is_value(found, lang, is_message))
    yield from _date_patterns(text)
    yield from (found.span() for found in _BARE_COMMAND.finditer(text))
    if "=" in text:
        yield from (found.span() for found in _SETTING.finditer(text))
    if is_message:
        yield from (
            found.span() for pattern in (_NAME, language(lang).pattern(_CONSTANT)) for found in pattern.finditer(text)
        )


def _is_named_as_code(text: str, start: int, end: int, lang: str) -> bool:
    return bool(
        language(lang).pattern(_NAMED_AS_CODE).match(text, start)
        or language(lang).pattern(_NAMED_AFTERWARDS).match(text, end)
    )


def _is_keyword(found: regex.Match[str], lang: str, is_message: bool) -> bool:
    text, words = found.string, regex.findall(r"\w+", found[0])
    is_sql = _SQL.issuperset(words)
    is_sure = _SURELY_KEYWORD.search(found[0]) and not language(lang).pattern("(?&false_keyword)").search(found[0])
    if is_sure and (is_sql or is_message or len(words) > 1):
        return True
    is_named = _is_named_as_code(text, *found.span(), lang)
    if is_named and (is_sql or found[0] in ("HEAD", "GET", "POST", "PUT", "PATCH", "OPTIONS")):
        return True
    if not is_message or (language(lang).pattern(_EMPHASIS).fullmatch(found[0]) and not is_named):
        return False
    # Acronyms are copied anyway, and models build better sentences around one that they can see.
    frequencies = word_frequencies(lang)
    could_be_translated = any(len(word) > 3 and word.lower() in frequencies for word in words) or is_sql
    is_shouted = len(words) > 2 and not is_sql and not text[0].islower()
    return could_be_translated and not is_shouted and found[0] not in ("HTML", "HTTP", "HTTPS", "JSON", "ASCII")


def _is_value(found: regex.Match[str], lang: str, is_message: bool) -> bool:
    """A quoted label or saying is translated. What is typed or set is not."""
    text, value = found.string, found["value"]
    if not regex.search(r"\p{L}", value):
        return False
    if _COMMAND.match(value):
        return True
    is_one_word = " " not in value
    is_cased_as_code = value[0].islower() or (value.isupper() and is_one_word)
    ends_as_prose = value[-1] in ",!?" or regex.search(r"\w\.$", value)
    if ends_as_prose or not is_cased_as_code:
        return False
    if _is_named_as_code(text, *found.span("value"), lang) or language(lang).pattern(_AS_A_VALUE).match(
        text, found.start("value")
    ):
        return len(value.split()) <= (4 if is_message else 2)
    if is_console_message(text, lang):
        return True
    if not is_one_word or language(lang).pattern(_AS_A_WORDING).match(text, found.start("value")):
        return False
    return is_message or bool(language(lang).pattern(_LISTS_VALUES).search(text))


def is_date_pattern(text: str) -> bool:
    """Whether the whole text is a date pattern, in the letters of Unicode, .NET, Moment or PHP."""
    if _PHP_DATE.fullmatch(text):
        return True
    # Words in a pattern are quoted, and a field may stand alone between them: 'Week' w 'of' yyyy
    fields = regex.sub(r"'[^']+'|\[\w+\]", " ", text)
    if fields != text and regex.fullmatch(r"(?:(\p{L})\1*+(?!\p{L})|\P{L})+", fields):
        return bool(_PLAINLY_A_DATE.search(fields))
    return bool((_DATE_PATTERN.fullmatch(text) or regex.fullmatch(_FIELD, text)) and _PLAINLY_A_DATE.search(text))


def _date_patterns(text: str) -> list[Range]:
    if not _PLAINLY_A_DATE.search(text):
        return []
    return [found.span() for found in _DATE_PATTERN.finditer(text) if _PLAINLY_A_DATE.search(found[0])]

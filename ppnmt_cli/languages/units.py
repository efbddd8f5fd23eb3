"""Units of measure and currencies: their symbols, their names from CLDR, and their sizes."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.locale_data import cldr
from ppnmt_cli.languages.words import skeleton

# For each of CLDR's kinds: a unit's name, its size in the kind's base unit, and the symbols of any language.
_TABLE = {
    "length": "kilometer 1000 km KM; meter 1 m; centimeter .01 cm; millimeter .001 mm; micrometer 1e-6 µm μm;"
    "nanometer 1e-9 nm; mile 1609.34 mi; yard .9144 yd yds; foot .3048 ft; inch .0254; nautical-mile 1852 nmi",
    "area": "square-kilometer 1e6 km² km2 qkm; hectare 1e4 ha; square-meter 1 m² m2 qm sqm;"
    "square-centimeter 1e-4 cm² cm2; square-mile 2.59e6; acre 4046.86; square-foot .0929 ft²",
    "volume": "cubic-meter 1000 m³ m3; hectoliter 100 hl; liter 1 l L; deciliter .1 dl dL; centiliter .01 cl cL;"
    "milliliter .001 ml mL; microliter 1e-6 µl μl µL μL; gallon 3.785 gal; pint .5; tablespoon .015 tbsp;"
    "teaspoon .005 tsp",
    "mass": "tonne 1e6 t; ton 1e6; kilogram 1000 kg KG Kg; gram 1 g; milligram .001 mg; microgram 1e-6 µg μg mcg;"
    "nanogram 1e-9 ng; pound 453.59 lb lbs; ounce 28.35 oz",
    "duration": "year 31536000 yr yrs; month 2628000; week 604800; day 86400; hour 3600 h hr hrs;"
    "minute 60 min mins; second 1 s sec secs; millisecond .001 ms; microsecond 1e-6 µs μs",
    "speed": "kilometer-per-hour 1 km/h kph kmh; mile-per-hour 1.609 mph; meter-per-second 3.6 m/s; knot 1.852 kn",
    "temperature": "celsius 0 °C ºC ℃; fahrenheit 0 °F ºF ℉; kelvin 0",
    "angle": "degree 0 ° º",
    "concentr": "percent .01 % ％ ٪; permille .001 ‰; ppm 1e-6 ppm",
    "difference": "percentage-point 0",
    "substance": "mole 1 mol; millimole .001 mmol; micromole 1e-6 µmol μmol; nanomole 1e-9 nmol",
    "dose": "international-unit 1 IU IE UI I.E I.U U.I",
    "digital": "terabyte 8e12 TB TiB; gigabyte 8e9 GB GiB Go; megabyte 8e6 MB MiB Mo; kilobyte 8e3 kB KB KiB ko Ko;"
    "byte 8; gigabit 1e9 Gbit Gb Gbps; megabit 1e6 Mbit Mb Mbps; kilobit 1e3 kbit kbps; bit 1",
    "electric": "volt 0 V; kilovolt 0 kV; millivolt 0 mV; ampere 0 A; milliampere 0 mA; ohm 0 Ω; mAh 0 mAh",
    "power": "gigawatt 1e9 GW; megawatt 1e6 MW; kilowatt 1e3 kW; watt 1 W; milliwatt .001 mW; horsepower 740 hp",
    "energy": "kilowatt-hour 3.6e6 kWh; watt-hour 3600 Wh; kilocalorie 4184 kcal; calorie 4184;"
    "kilojoule 1e3 kJ; joule 1",
    "frequency": "gigahertz 1e9 GHz; megahertz 1e6 MHz; kilohertz 1e3 kHz; hertz 1 Hz",
    "pressure": "bar 1e5 bar; millibar 100 mbar; hectopascal 100 hPa; kilopascal 1e3 kPa; megapascal 1e6 MPa;"
    "pascal 1 Pa; pound-force-per-square-inch 6895 psi; millimeter-ofhg 133.3 mmHg",
    "torque": "newton-meter 1 Nm",
    "currency": "euro 0 € EUR; dollar 0 $ USD US$; sterling 0 £ GBP; franc 0 CHF; yen 0 ¥ JPY; yuan 0 ¥ CNY RMB;"
    "rupee 0 ₹ INR; cent 0 ¢ ct",
}
# The word that the names of two currencies share is what people call either: "dollar", "Pfund", "livre".
_CURRENCY_CODES = {
    "euro": ("EUR", "EUR"),
    "dollar": ("USD", "CAD"),
    "sterling": ("GBP", "EGP"),
    "franc": ("CHF", "DJF"),
    "yen": ("JPY", "JPY"),
    "yuan": ("CNY", "CNY"),
    "rupee": ("INR", "PKR"),
}
_NAMES_EVERYWHERE = {"kilo": "kilogram", "renminbi": "yuan"}
_NAMES_EVERYWHERE |= {name: name for name in ("celsius", "fahrenheit", "cent", "yen", "yuan")}
_ALIKE = {"ton": "tonne", "calorie": "kilocalorie"}
_AFTER_NUMBER = regex.compile(r"\{0\}\s*(\D+)")
_STEM = 4


class Measure(NamedTuple):
    kind: str
    size: float
    """0 where there is no factor to convert by."""


def _rows() -> list[tuple[str, list[str]]]:
    return [(kind, row.split()) for kind, rows in _TABLE.items() for row in rows.split(";")]


MEASURES = {name: Measure(kind, float(size)) for kind, (name, size, *_) in _rows()}
_SYMBOLS: dict[str, set[str]] = defaultdict(set)
for _, (_name, _, *_symbols) in _rows():
    for _symbol in _symbols:
        _SYMBOLS[_symbol].add(_name)


@lru_cache(maxsize=65536)
@lru_cache(maxsize=16384)
def units_named(words: str, lang: str) -> frozenset[str]:
    """What "mg", "Tagen" or "pounds" may stand for."""
    if words in _SYMBOLS:
        return frozenset(_SYMBOLS[words])
    names, folded = _names(lang), _folded(words)
    endings = ("", "s", *language(lang).endings)
    stems = (folded.removesuffix(ending) for ending in endings if len(folded) - len(ending) > 2 or not ending)
    return next((frozenset(names[stem]) for stem in stems if stem in names), frozenset())


def is_mentioned(unit: str, text: str, lang: str) -> bool:
    """Whether a text speaks of the unit at all, be it inside a word: "zweistündig", "täglich"."""
    bare = _folded(text)
    stems = [name[: max(_STEM, len(name) - 2)] for name, units in _names(lang).items() if unit in units]
    if MEASURES[unit].kind == "duration" and language(lang).forms_compounds:
        return any(stem in bare for stem in stems if len(stem) > 2)
    return any(regex.search(rf"\b{regex.escape(stem)}", bare) for stem in stems)


def written_amount(value: float, unit: str | None, lang: str) -> str | None:
    """As the language writes it, with plain spaces: "900 Fuß", "76 Euro"."""
    from babel.numbers import format_currency, format_decimal
    from babel.units import format_unit

    if not (locale := cldr(lang)):
        return None
    if unit is None:
        text = format_decimal(value, locale=locale, decimal_quantization=False)
    elif unit in ("euro", "yen"):  # CLDR would say whose dollars or pounds, which the source did not.
        text = format_currency(value, _CURRENCY_CODES[unit][0], "#,##0.##", locale, False, "name")
    elif (name := f"{MEASURES[unit].kind}-{unit}") in locale._data["unit_patterns"]:
        text = format_unit(value, name, "long", "#,##0.######", locale)
    else:
        return None
    return " ".join(text.split())


def has_name(unit: str, lang: str) -> bool:
    return any(unit in units for units in _names(lang).values())


def _folded(words: str) -> str:
    return " ".join(skeleton(words).replace("-", " ").split())


@cache
def _names(lang: str) -> dict[str, set[str]]:
    names: dict[str, set[str]] = defaultdict(set)
    for code in (lang, *language(lang).other_locales):
        if not (locale := cldr(code)):
            continue
        for unit, measure in MEASURES.items():
            # Babel has no public way to list a unit's patterns.
            widths = locale._data["unit_patterns"].get(f"{measure.kind}-{unit}", {})
            for width in ("long", "short"):
                patterns = (pattern for plural, pattern in widths.get(width, {}).items() if plural != "per")
                for found in filter(None, map(_AFTER_NUMBER.fullmatch, patterns)):
                    # A short name that is no symbol may be any word: "in", "pi", "a".
                    if width == "long" or found[1].endswith(".") or not found[1].isascii():
                        names[_folded(found[1].rstrip("."))].add(_ALIKE.get(unit, unit))
        for unit, codes in _CURRENCY_CODES.items():
            own, other = (_currency_names(code, each) for each in codes)
            shared = set(" ".join(own).split()) & set(" ".join(other).split())
            for name in own | {word for word in shared if len(word) > 2 and (own != other or unit == "euro")}:
                names[name].add(unit)
    for name, unit in {**_NAMES_EVERYWHERE, **language(lang).unit_names}.items():
        names[_folded(name)].add(unit)
    return dict(names)


def _currency_names(lang: str, code: str) -> set[str]:
    from babel.numbers import get_currency_name

    return {_folded(get_currency_name(code, count, cldr(lang))) for count in (None, 1, 2, 5)}

"""tablext's own plumbing beside the libraries that could replace it."""

import csv
import datetime
import io
import random
import re
import tarfile
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations, islice, product

import chardet
import charset_normalizer
import clevercsv
import dateparser
import Stemmer
from anyascii import anyascii
from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal, get_decimal_symbol, parse_decimal
from price_parser import Price

from benchmarks.measure import timed
from tablext_es.formats.decoding import decode
from tablext_es.formats.separators import find_separator
from tablext_es.tables.headers import header_similarity
from tablext_es.values.dates import parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import clean, fold

TABLES = 10_000
ENCODINGS = {
    "cp1252": "de fr es pt sv", "cp850": "de fr", "mac_roman": "de fr", "cp1250": "cs pl hu", "cp1251": "ru",
    "cp1253": "el", "cp1254": "tr", "cp1257": "lt", "cp932": "ja", "gbk": "zh",
}  # fmt: skip


def wikipedia_tables(bench):
    with tarfile.open(min((bench.data / "wikitables").iterdir()), "r|*") as archive:
        texts = (archive.extractfile(member).read().decode() for member in archive if member.isfile())
        return [list(csv.reader(io.StringIO(text))) for text in islice(texts, TABLES)]


def contest(job, cases, contenders):
    """Each case is the arguments and the right answer. A contender that raises has given None."""

    def count_right(contender):
        right = 0
        for *arguments, expected in cases:
            answer = None
            with suppress(Exception):
                answer = contender(*arguments)
            right += answer == expected
        return right

    for name, contender in contenders.items():
        seconds, right = timed(count_right, contender)
        yield {"Job": job, "By": name, "Right": right, "Of": len(cases), "ms each": 1000 * seconds / len(cases)}


def separators(tables):
    def saved(rows, separator):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        return text.getvalue()

    wide = [table for table in tables[:400] if len(table[0]) > 1]
    cases = [(saved(table, separator), separator) for table in wide for separator in ",;\t|"]
    cases += [(saved([row[1:2] for row in table], ","), ",") for table in wide]
    contenders = {
        "tablext": lambda text: find_separator(text) or ",",
        "CleverCSV": lambda text: clevercsv.Detector().detect(text[:20_000]).delimiter or ",",
        "csv.Sniffer": lambda text: csv.Sniffer().sniff(text[:20_000]).delimiter,
    }
    return contest("Separators", cases, contenders)


def numbers(tables, generator):
    cases = []
    for locale, unit, _ in product(["en", "de", "fr", "de_CH", "en_IN", "sv"], ["", " km"], range(100)):
        number = round(generator.uniform(0, 10 ** generator.randint(1, 7)), 2)
        cases.append((format_decimal(number, locale=locale) + unit, locale, number))
    cells = (cell for table in tables for row in table[1:] for cell in row)
    names = (cell for cell in cells if re.fullmatch(r"[A-Z][a-z]{3,} [\w ]*\d[\w ]*", cell))
    cases += [(name, "en", None) for name in islice(names, len(cases))]
    contenders = {
        "tablext": lambda text, locale: parse_quantity(clean(text), get_decimal_symbol(locale) == ",").number,
        "Babel": lambda text, locale: float(parse_decimal(text, locale)),
        "price-parser": lambda text, locale: Price.fromstring(text, None, get_decimal_symbol(locale)).amount_float,
    }
    return contest("Numbers, and names with digits", cases, contenders)


def months():
    languages = "en de fr es it pt nl sv da nb fi pl cs ro tr ru".split()  # noqa: SIM905
    days = [datetime.date(2021, month, 14) for month in range(1, 13)]
    cases = [(format_date(day, "d MMMM y", language), str(day)) for language in languages for day in days]
    contenders = {"tablext, with Babel's names": parse_date, "dateparser": lambda t: str(dateparser.parse(t).date())}
    return contest("Month names", cases, contenders)


def encodings(generator):
    """Tables of place and language names, of which one, three or ten have letters outside ASCII."""
    english = [name for name in Locale("en").territories.values() if name.isascii()]
    cases = defaultdict(list)
    for encoding, languages in ENCODINGS.items():
        for locale, count, _ in product(map(Locale, languages.split()), (1, 3, 10), range(15)):
            names = [*locale.territories.values(), *locale.languages.values()]
            names = [n for n in names if not n.isascii() and n.encode(encoding, "ignore").decode(encoding) == n]
            cells = generator.sample(names, count) + generator.sample(english, 12)
            text = "Customer,Place\n" + "".join(f"{generator.choice(english)},{cell}\n" for cell in cells)
            cases["Windows-1252" if encoding == "cp1252" else "Other encodings"].append((text.encode(encoding), text))
    contenders = {
        "tablext: chardet on the accented cells": lambda data: decode(data, None).text,
        "chardet on the whole file": lambda data: data.decode(chardet.detect(data)["encoding"]),
        "charset-normalizer": lambda data: str(charset_normalizer.from_bytes(data).best()),
    }
    return (row for job, own in cases.items() for row in contest(job, own, contenders))


def transliteration(bench):
    """Whether a cell's text is exactly the name in its entity's id."""
    cases = []
    for table, entities in bench.data.link_gold("link/wikipedia").items():
        with (bench.data / "link/wikipedia" / table).open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))
        cases += [(rows[row - 1][0], entity.replace("_", " "), True) for row, entity in entities.items() if entity]
    contenders = {
        "tablext": lambda cell, name: fold(cell) == fold(name),
        "anyascii": lambda cell, name: fold(anyascii(clean(cell))) == fold(anyascii(name)),
    }
    return contest("Transliteration", cases, contenders)


def stemming(bench, tables):
    """No labels say which headers mean the same, so this lists the pairs on which the two differ."""
    uses = Counter(fold(header) for table in tables for header in table[0])
    words = sorted(word for word, count in uses.items() if count > 2 and word.isalpha() and word.isascii())
    stem, pairs = Stemmer.Stemmer("english").stemWord, defaultdict(list)
    for first, second in combinations(words, 2):
        if first[:3] == second[:3]:
            is_ours, is_theirs = header_similarity(first, second) >= 0.75, stem(first) == stem(second)
            if is_ours != is_theirs:
                pairs["tablext" if is_ours else "Snowball"].append(f"{first}/{second}")
    rows = [{"Joined only by": name, "Pairs": len(own), "Headers": " ".join(own)} for name, own in pairs.items()]
    bench.report("Stemming", rows)


def main(bench):
    tables, generator = wikipedia_tables(bench), random.Random(0)
    rows = [*separators(tables), *numbers(tables, generator), *months(), *encodings(generator), *transliteration(bench)]
    bench.report("Libraries", rows)
    stemming(bench, tables)

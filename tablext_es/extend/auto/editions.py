"""Sheets and files for single years, whose headers leave the year out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tablext_es.corpus.reader import CorpusTable
from tablext_es.extend.auto.sources import Listing
from tablext_es.extend.model import Job
from tablext_es.tables.headers import read_header
from tablext_es.values.dates import YEAR


def _year(table: CorpusTable) -> str | None:
    """The one year in its sheet's name, else its title, else its file's name."""
    file, _, sheet = re.split("[/!]", table.id)[-1].partition("#")
    for text in (sheet, table.title, file if re.match(r"\D|\d{4}\D[^\d]*$", file) else ""):
        if len(years := set(YEAR.findall(text))) == 1:
            return str(years.pop())
    return None


def name_editions(job: Job, listings: Sequence[Listing]) -> None:
    """Where prices_2023 and prices_2024 both have a Price, each gets its year, which keeps them apart."""
    dated = [(listing, year) for listing in listings if (year := _year(listing.table))]
    years_of: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for listing, year in dated:
        for header in listing.table.headers:
            years_of[read_header(header).words].add(year)
    asked = read_header(job.wanted.name).years if job.wanted else frozenset()
    for listing, year in dated:
        headers = list(listing.table.headers)
        for column, (header, profile) in enumerate(zip(headers, listing.table.profiles, strict=True)):
            meaning = read_header(header)
            is_ambiguous = profile.type == "number" and len(years_of[meaning.words]) > 1
            if column != listing.hit.column and meaning.words and not meaning.years and (is_ambiguous or year in asked):
                headers[column] = f"{header} {year}"
        listing.table = replace(listing.table, headers=headers)

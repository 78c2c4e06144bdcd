"""Which column of a list holds its ids."""

import re
from collections.abc import Sequence

from tablext_es.tables.headers import spaced
from tablext_es.tables.profile import spread
from tablext_es.tables.table import Table
from tablext_es.values.text import fold

_SAMPLE_SIZE = 200
_ID_WORDS = frozenset({
    "id", "identifier", "uid", "uuid", "guid", "key", "no", "nr", "num", "number", "nummer", "numero", "code",
    "codigo", "ref", "reference", "sku", "ean", "gtin", "upc", "isbn",
})  # fmt: skip
_ID_ENDING = re.compile(r"(nr|nummer)$|[a-z]I[Dd]$")  # Kundennr, CustomerID
# In a short list these are unique by chance, and some are headed "number" or "code".
_OTHER_WORDS = frozenset({
    "price", "cost", "amount", "total", "balance", "limit", "salary", "revenue", "sales", "quantity", "qty", "stock",
    "count", "of", "population", "size", "weight", "age", "year", "date", "rank", "score", "preis", "prix", "precio",
    "postcode", "post", "postal", "zip", "zipcode", "plz", "eircode", "house", "street", "hausnummer", "hausnr",
    "phone", "telephone", "tel", "mobile", "fax", "telefon", "telefonnummer", "area", "sort", "name",
})  # fmt: skip
_CODE = re.compile(r"(?=.*\d)[A-Za-z0-9]+([-_/:][A-Za-z0-9]+)*")
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]?\d[A-Z]{2}|[A-Z]\d[A-Z]\d[A-Z]\d|\d{4}[A-Z]{2}|\d{5}-\d{3,4}")


def _header_words(header: str) -> list[str]:
    return fold(spaced(header)).split()


def _is_headed_like_an_id(header: str) -> bool:
    words = _header_words(header)
    if not words:
        return header.strip() == "#"
    return words[0] in _ID_WORDS or words[-1] in _ID_WORDS or bool(_ID_ENDING.search(header.strip(" .")))


def _is_made_of_codes(table: Table, position: int, cells: Sequence[str]) -> bool:
    sample = spread(cells, _SAMPLE_SIZE)
    if table.profiles[position].type == "date":
        return False
    if all(map(str.isdecimal, sample)):
        # Further right, or of uneven length, bare numbers are more often amounts or postcodes.
        return position == 0 and len(set(map(len, sample))) == 1
    if table.profiles[position].type == "number" and all(cell[0].isdecimal() for cell in sample):
        return False  # 250g
    return all(map(_CODE.fullmatch, sample)) and not all(map(_POSTCODE.fullmatch, sample))


def _could_be_ids(table: Table, position: int, cells: Sequence[str]) -> bool:
    header = table.headers[position]
    if not all(map(fold, spread(cells, _SAMPLE_SIZE))) or not all(cells) or len(set(cells)) < len(cells):
        return False
    if _OTHER_WORDS.intersection(_header_words(header)):
        return False
    return _is_headed_like_an_id(header) or _is_made_of_codes(table, position, cells)


def _counts_rows(cells: Sequence[str]) -> bool:
    first = int(cells[0] == "1")
    return all(cell == str(number) for number, cell in enumerate(cells, first))


def detect_id_column(table: Table, name_columns: Sequence[int]) -> int | None:
    """A column that is unique and filled, and made of codes or headed like an id. Rows without a name do not count."""
    rows = [row for row, name in zip(table.rows, table.names_in(*name_columns), strict=True) if name.strip()]
    columns = [[cell.strip() for cell in cells] for cells in zip(*rows, strict=True)]
    candidates = [position for position, cells in enumerate(columns) if _could_be_ids(table, position, cells)]
    if not candidates:
        return None
    for position in candidates:
        if fold(table.headers[position]) == "id":
            return position
    # A row counter changes when the list is sorted. But an id to the right of the names may be a tax office's.
    first, *others = candidates
    if others and others[0] <= max(name_columns) and _counts_rows(columns[first]):
        return others[0]
    return first

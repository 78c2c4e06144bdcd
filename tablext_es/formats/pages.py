"""The data tables of an HTML page."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html

from tablext_es.formats import limits
from tablext_es.formats.grid import Grid
from tablext_es.runtime.errors import InputError

Element = Any  # lxml's stubs lack the HTML methods

_LAYOUT_CLASS = re.compile(r"navbox|infobox|sidebar|\b[a-z]?mbox|metadata|\btoc\b")
_MOST_HEADER_ROWS = 4  # more are data that someone has marked to make it bold
_MARKS = "./th | .//b | .//strong | parent::thead"
# One by one, because libxml2 takes quadratic time for a union or for nested descendants.
_UNSEEN = (
    "//script",
    "//style",
    "//del",
    "//*[@hidden][ancestor::td or ancestor::th]",
    "//*[@style][contains(translate(@style, 'DISPLAYNOE ', 'displaynoe'), 'display:none')]"
    "[ancestor::td or ancestor::th]",
    "//*[@class][contains(@class, 'sortkey')]",
    "//sup[contains(@class, 'reference') or .//a[starts-with(@href, '#')]]",
    "//a[starts-with(@href, '#')][sup]",
)
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def _span(cell: Element, attribute: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(attribute, ""))
    return max(1, int(digits[1])) if digits else 1


def _is_in_head(row: Element) -> bool:
    return "thead" in (row.tag, row.getparent().tag)


def _rows(parent: Element) -> Iterator[Element]:
    """Also those in a form, and the cells of a head that has no row."""
    for element in parent.iterchildren("tr", "thead", "tbody", "tfoot", "form"):
        if element.tag == "tr" or element.find("th") is not None:
            yield element
        else:
            yield from _rows(element)


def _records(rows: list[Element]) -> list[list[str]]:
    """Cell texts, with a spanning cell repeated in every place that it covers."""
    placed: list[dict[int, str]] = [{} for _ in rows]
    width = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in placed[number]:
                column += 1
            end = column + min(_span(cell, "colspan"), 1000)  # HTML's own limit
            # A footer that spans "100" columns does not widen the table.
            width = max(width, column + 1 if number else end)
            limits.check_shape(len(rows), width)
            texts = dict.fromkeys(range(column, end), " ".join(cell.text_content().split()))
            for below in range(number, min(len(rows), number + _span(cell, "rowspan"))):
                if _is_in_head(rows[below]) == _is_in_head(row):  # a browser ends a span with the head
                    placed[below].update(texts)
            column = end
    return [[cells.get(column, "") for column in range(width)] for cells in placed]


def _count_header_rows(rows: list[Element]) -> int:
    """The rows at the top that the page marks as headers, if others follow."""
    for number, row in enumerate(rows):
        has_data = any(cell.text_content().strip() for cell in row.iterchildren("td"))
        has_data = has_data or (number > 0 and len(row.findall("th")) < min(2, len(row)))  # a name before blanks
        is_section = number > 0 and len(row) == 1 and _span(row[0], "colspan") >= _width(rows[0])
        if is_section or (has_data and not _is_in_head(row)):
            return number if number <= _MOST_HEADER_ROWS else 0
    return 0


def _width(row: Element) -> int:
    return sum(_span(cell, "colspan") for cell in row.iterchildren("td", "th"))


def _is_layout(table: Element) -> bool:
    if any(_LAYOUT_CLASS.search(t.get("class", "")) for t in (table, *table.iterancestors("table"))):
        return True
    wraps_tables = table.find(".//table") is not None and not table.xpath("./tr/th | ./*/tr/th")
    return table.get("role") == "presentation" or wraps_tables


def read_page(text: str) -> list[Grid]:
    try:
        page: Element = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except lxml.etree.LxmlError as error:
        raise InputError(f"it is not a readable HTML page ({error}).") from None
    for unseen in (element for path in _UNSEEN for element in page.xpath(path)):
        unseen.drop_tree()
    for block in page.iter("br", "p", "li", "div"):
        block.text, block.tail = " " + (block.text or ""), " " + (block.tail or "")
    for raised in page.iter("sup"):  # or 45 with the footnote 1 would be 451
        for element in raised.iter():
            element.text = element.text and element.text.translate(_RAISED)
    grids: list[Grid] = []
    marks_headers = page.find(".//th") is not None
    for table in page.iter("table"):
        rows = list(_rows(table))
        if len(rows) < 2 or _is_layout(table):
            continue
        records = _records(rows)
        if len(records[0]) > 1 or table.find(".//th") is not None:
            names = (page.findtext(".//title") or "", table.xpath("string(./caption)"))
            title = " ".join(" ".join(names).split())[:300]
            # On a page that marks its headers, a first row marked like the last is data, unless its cells say no.
            is_unmarked = marks_headers and len(rows[0].xpath(_MARKS)) <= len(rows[-1].xpath(_MARKS))
            grids.append(
                Grid(
                    records,
                    f"table {len(grids) + 1}",
                    marked_header_rows=_count_header_rows(rows),
                    expects_header=not is_unmarked,
                    title=title,
                )
            )
    return grids

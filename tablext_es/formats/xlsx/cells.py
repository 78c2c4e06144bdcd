"""A result's cells as XML. Text never becomes a formula."""

import datetime
from xml.sax.saxutils import escape

from tablext_es.formats.sheets.number_formats import GENERAL, is_date_format, is_percent_format
from tablext_es.formats.xlsx.book import Book
from tablext_es.formats.xlsx.package import escaped
from tablext_es.formats.xlsx.styles import Styles
from tablext_es.runtime.errors import InputError
from tablext_es.tables.output import NewCell

_LONGEST_CELL = 32_767
_DATE_FORMAT = "yyyy-mm-dd"
# Excel has no earlier dates, and is a day out before March 1900.
_FIRST_DAY = {False: datetime.date(1900, 3, 1), True: datetime.date(1904, 1, 1)}
_DAY_ZERO = {False: datetime.date(1899, 12, 30), True: datetime.date(1904, 1, 1)}


def text_xml(reference: str, text: str, style: int = 0) -> str:
    if len(text) > _LONGEST_CELL:
        raise InputError(f"A cell is longer than Excel's {_LONGEST_CELL:,} characters. Write CSV or Parquet instead.")
    content = f'<is><t xml:space="preserve">{escape(escaped(text))}</t></is>'
    return f'<c r="{reference}" s="{style}" t="inlineStr">{content}</c>'


def number_xml(reference: str, number: float, style: int = 0) -> str:
    return f'<c r="{reference}" s="{style}"><v>{number:.15g}</v></c>'


class CellWriter:
    def __init__(self, book: Book) -> None:
        self.styles = Styles(book)
        self._counts_from_1904 = book.counts_from_1904

    def _typed(self, cell: NewCell, own_format: str, is_filling: bool) -> tuple[float, str] | None:
        """Its number, and a format in which that reads as its text does."""
        if isinstance(cell.typed, datetime.date):
            if cell.typed < _FIRST_DAY[self._counts_from_1904]:
                return None
            days = (cell.typed - _DAY_ZERO[self._counts_from_1904]).days
            return days, own_format if is_date_format(own_format) else _DATE_FORMAT
        if cell.typed is None:
            return None
        # An added column has the % in its header. In the user's own, 15% is 0.15 as in the cells around it.
        if is_filling and cell.text.endswith("%"):
            if is_percent_format(own_format):
                return cell.typed / 100, own_format
            return cell.typed / 100, "0%" if cell.typed.is_integer() else "0.0#%"
        would_mislead = own_format != GENERAL and (is_date_format(own_format) or is_percent_format(own_format))
        return cell.typed, GENERAL if would_mislead else own_format

    def xml(self, reference: str, cell: NewCell, style: int = 0, is_filling: bool = False) -> str:
        typed = self._typed(cell, self.styles.number_format(style), is_filling)
        if typed is None:
            return text_xml(reference, cell.text, self.styles.derive(style, None, cell.is_doubtful))
        number, number_format = typed
        return number_xml(reference, number, self.styles.derive(style, number_format, cell.is_doubtful))

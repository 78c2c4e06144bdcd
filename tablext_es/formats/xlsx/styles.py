"""A workbook's cell styles: the number format of each, and the few that a result adds."""

from copy import deepcopy
from functools import cache, cached_property

from tablext_es.formats.sheets.number_formats import BUILT_IN, GENERAL
from tablext_es.formats.xlsx.book import Book
from tablext_es.formats.xlsx.package import Element, append, child, parse

_AMBER = "FFFFF2CC"
_FIRST_CUSTOM_FORMAT = 164
_PLAIN_STYLES = """<styleSheet xmlns="{namespace}">
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>""".replace("\n", "")
_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs")


class Styles:
    def __init__(self, book: Book) -> None:
        if not book.package.related(book.part, "styles"):
            book.add_part(
                "styles", "styles.xml", parse(_PLAIN_STYLES.format(namespace=book.namespace.strip("{}")).encode())
            )
        self._root = book.package.edit(book.package.related(book.part, "styles")[0])
        self._styles = self._list("cellXfs")
        if not len(self._styles):
            append(self._styles, "xf")
        stated = self._root.iterfind("{*}numFmts/{*}numFmt")
        self._formats = {int(element.get("numFmtId")): element.get("formatCode", GENERAL) for element in stated}
        self.number_formats = [self._format_of(style) for style in self._styles]
        self.derive = cache(self._derive)

    def _format_of(self, style: Element) -> str:
        number = int(style.get("numFmtId", 0))
        return str(self._formats.get(number) or BUILT_IN.get(number, GENERAL))

    def number_format(self, style: int) -> str:
        return self.number_formats[style] if style < len(self.number_formats) else GENERAL

    def _list(self, name: str) -> Element:
        return child(self._root, name, after=_ORDER[: _ORDER.index(name)])

    def _last_of(self, listing: Element) -> str:
        listing.set("count", str(len(listing)))
        return str(len(listing) - 1)

    def _format_number(self, code: str) -> int:
        if code == GENERAL:
            return 0
        if code not in self._formats.values():
            number = max(_FIRST_CUSTOM_FORMAT, max(self._formats, default=0) + 1)
            self._formats[number] = code
            append(formats := self._list("numFmts"), "numFmt", numFmtId=str(number), formatCode=code)
            self._last_of(formats)
        return next(number for number, known in self._formats.items() if known == code)

    @cached_property
    def _amber_fill(self) -> str:
        fills = self._list("fills")
        for reserved in ("none", "gray125")[len(fills) :]:  # Excel takes the first two to be these
            append(append(fills, "fill"), "patternFill", patternType=reserved)
        append(append(append(fills, "fill"), "patternFill", patternType="solid"), "fgColor", rgb=_AMBER)
        return self._last_of(fills)

    @cached_property
    def _bold_font(self) -> str:
        fonts = self._list("fonts")
        if not len(fonts):
            append(fonts, "font")
        fonts.append(font := deepcopy(fonts[0]))
        child(font, "b").attrib.clear()
        return self._last_of(fonts)

    def _derive(
        self, base: int, number_format: str | None = None, is_amber: bool = False, is_bold: bool = False
    ) -> int:
        """The style `base` with these changes."""
        base = base if base < len(self.number_formats) else 0
        if number_format in (None, self.number_format(base)) and not is_amber and not is_bold:
            return base
        style = deepcopy(self._styles[base])
        if number_format:
            style.attrib.update({"numFmtId": str(self._format_number(number_format)), "applyNumberFormat": "1"})
        if is_amber:
            style.attrib.update({"fillId": self._amber_fill, "applyFill": "1"})
        if is_bold:
            style.attrib.update({"fontId": self._bold_font, "applyFont": "1"})
        self._styles.append(style)
        return int(self._last_of(self._styles))

"""The workbook part of an xlsx file: its sheets, its calendar, and the mark that tablext leaves in its results."""

import posixpath
from typing import NamedTuple

from lxml import etree

from tablext_es.formats.xlsx.package import Element, Package, append, child, namespace_of, parse

SPREADSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_RESULT, _SOURCE_SHEETS = "tablext result", "tablext sheets of sources"
_SHEET_LIST_SEPARATOR = "/"  # no sheet's name can hold it
_PROPERTY_SET = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"  # the one that Office gives to custom properties
_PROPERTIES_TYPE = "application/vnd.openxmlformats-officedocument.custom-properties+xml"
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class _Vocabulary(NamedTuple):
    office: str  # where the namespaces that Office's programs share begin
    properties: str


_USUAL = _Vocabulary("http://schemas.openxmlformats.org/officeDocument/2006", "custom-properties")
_STRICT = _Vocabulary("http://purl.oclc.org/ooxml/officeDocument", "customProperties")


class SheetPart(NamedTuple):
    name: str
    part: str
    is_visible: bool
    position: int  # among all sheets, charts too


class Book:
    def __init__(self, package: Package) -> None:
        self.package = package
        (self.part,) = package.related("", "officeDocument")
        self.root = package.edit(self.part)
        self.namespace = namespace_of(self.root)
        self._vocabulary = _STRICT if "purl.oclc.org" in self.namespace else _USUAL
        self._relationships = f"{self._vocabulary.office}/relationships"

    @property
    def counts_from_1904(self) -> bool:
        settings = self.root.find(f"{self.namespace}workbookPr")
        return settings is not None and settings.get("date1904") in ("1", "true")

    @property
    def _sheet_list(self) -> Element:
        return self.root.find(f"{self.namespace}sheets")

    @property
    def names(self) -> list[str]:
        return [sheet.get("name") for sheet in self._sheet_list]

    @property
    def sheets(self) -> list[SheetPart]:
        parts = {own.id: own.part for own in self.package.relationships(self.part) if own.kind == "worksheet"}
        return [
            SheetPart(sheet.get("name"), parts[reference], sheet.get("state", "visible") == "visible", position)
            for position, sheet in enumerate(self._sheet_list)
            if (reference := sheet.get(f"{{{self._relationships}}}id")) in parts
        ]

    def add_part(self, kind: str, name: str, content: Element | bytes) -> str:
        """A worksheet or the styles. Returns the id by which the workbook refers to it."""
        name = self.package.unused_name(posixpath.join(posixpath.dirname(self.part), name))
        content_type = f"{SPREADSHEET_TYPE}.{kind}+xml"
        return self.package.add(name, content, content_type, self.part, f"{self._relationships}/{kind}")

    def add_sheet(self, name: str, content: bytes) -> None:
        number = 1 + max((int(sheet.get("sheetId")) for sheet in self._sheet_list), default=0)
        attributes = {"name": name, "sheetId": str(number)}
        attributes[f"{{{self._relationships}}}id"] = self.add_part("worksheet", "worksheets/sheet{}.xml", content)
        etree.SubElement(self._sheet_list, f"{self.namespace}sheet", attributes, nsmap={"r": self._relationships})

    def ask_for_recalculation(self) -> None:
        child(self.root, "calcPr", after=_BEFORE_CALCULATION).set("fullCalcOnLoad", "1")

    def forget_folder(self) -> None:
        """Excel notes in each workbook the folder in which it was saved."""
        for element in list(self.root):
            if element.find(".//{*}absPath") is not None:
                self.root.remove(element)

    def set_macros(self, are_kept: bool) -> None:
        """Excel refuses a file whose stated kind does not fit its extension."""
        kind = "application/vnd.ms-excel.sheet.macroEnabled" if are_kept else f"{SPREADSHEET_TYPE}.sheet"
        self.package.set_content_type(self.part, f"{kind}.main+xml")
        for relationship in self.package.relationships(self.part):
            if relationship.kind == "vbaProject" and not are_kept:
                self.package.remove(self.part, relationship)

    def _properties_parts(self) -> list[str]:
        return self.package.related("", _USUAL.properties, _STRICT.properties)

    def _property(self, name: str) -> str:
        elements = (element for part in self._properties_parts() for element in self.package.read(part))
        return next(("".join(element.itertext()).strip() for element in elements if element.get("name") == name), "")

    @property
    def is_result(self) -> bool:
        return bool(self._property(_RESULT))

    def mark_as_result(self) -> None:
        self._set_property(_RESULT, "yes")

    @property
    def source_sheets(self) -> list[str]:
        """Those that tablext added."""
        return list(filter(None, self._property(_SOURCE_SHEETS).split(_SHEET_LIST_SEPARATOR)))

    def note_source_sheets(self, names: list[str]) -> None:
        self._set_property(_SOURCE_SHEETS, _SHEET_LIST_SEPARATOR.join([*self.source_sheets, *names]))

    def _set_property(self, name: str, text: str) -> None:
        """A document property outlasts editing and saving in a spreadsheet program."""
        office, properties = self._vocabulary
        if not self._properties_parts():
            empty = parse(f'<Properties xmlns="{office}/{properties}" xmlns:vt="{office}/docPropsVTypes"/>'.encode())
            self.package.add("docProps/custom.xml", empty, _PROPERTIES_TYPE, "", f"{self._relationships}/{properties}")
        root = self.package.edit(self._properties_parts()[0])
        for earlier in [element for element in root if element.get("name") == name]:
            root.remove(earlier)
        number = 1 + max((int(element.get("pid", 1)) for element in root), default=1)
        added = append(root, "property", fmtid=_PROPERTY_SET, pid=str(number), name=name)
        etree.SubElement(added, f"{{{office}/docPropsVTypes}}lpwstr").text = text

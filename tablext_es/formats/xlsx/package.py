"""An xlsx file as its parts and the relationships between them."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from tablext_es.formats import limits

Element = Any  # lxml's stubs want a check for None at every step

CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_PARSING: dict[str, Any] = {"resolve_entities": False, "huge_tree": True, "remove_comments": True}
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Relationship(NamedTuple):
    id: str
    kind: str  # the last step of its type, which the Strict and the usual form share
    part: str


def parse(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(**_PARSING))


def stream_elements(file: IO[bytes], tags: Sequence[str]) -> Iterator[Element]:
    """Each is forgotten when the next is asked for."""
    for _, element in etree.iterparse(file, tag=tags, **_PARSING):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def namespace_of(element: Element) -> str:
    """With its braces, to put in front of a tag."""
    return str(element.tag[: element.tag.rfind("}") + 1])


def append(parent: Element, name: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, namespace_of(parent) + name, attributes)


def child(parent: Element, name: str, after: Sequence[str] = ()) -> Element:
    """The child of that name. A missing one is made, behind those that the schema puts before it."""
    found = parent.find(namespace_of(parent) + name)
    if found is None:
        earlier = [position for position, own in enumerate(parent, 1) if etree.QName(own).localname in after]
        parent.insert(max(earlier, default=0), found := append(parent, name))
    return found


def escaped(text: str) -> str:
    """Excel's own spelling of the characters that XML cannot hold."""
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Package:
    """A part that is not edited is copied byte for byte."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        members = self._archive.infolist()
        limits.check("unpacked bytes", sum(member.file_size for member in members), limits.FILE_BYTES)
        # Some programs spell a part's name in another case than their references to it.
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self._changed: dict[str, tuple[str, Element | bytes]] = {}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members or part.lower() in self._changed

    def open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._members[part.lower()])

    def read(self, part: str) -> Element:
        if part.lower() in self._changed:
            return self._changed[part.lower()][1]
        with self.open(part) as file:
            return parse(file.read())

    def edit(self, part: str) -> Element:
        root = self.read(part)
        self._changed[part.lower()] = part, root
        return root

    def relationships(self, part: str) -> list[Relationship]:
        """Those to other parts; `part` is blank for the package's own."""
        if _relationships_part(part) not in self:
            return []
        found = []
        for element in self.read(_relationships_part(part)):
            path = posixpath.join("/", posixpath.dirname(part), unquote(element.get("Target", "")))
            target = posixpath.normpath(path).lstrip("/")
            if target in self:
                found.append(Relationship(element.get("Id"), element.get("Type").rpartition("/")[2], target))
        return found

    def related(self, part: str, *kinds: str) -> list[str]:
        return [own.part for own in self.relationships(part) if own.kind in kinds]

    def unused_name(self, pattern: str) -> str:
        """A number goes in the place of any {}."""
        names = (pattern.format(number) for number in range(1, len(self._members) + len(self._changed) + 2))
        return next((name for name in names if name not in self), pattern)

    def add(self, part: str, content: Element | bytes, content_type: str, owner: str, relationship_type: str) -> str:
        """Returns the id by which its owner refers to it."""
        self._changed[part.lower()] = part, content
        append(self.edit(CONTENT_TYPES), "Override", PartName=f"/{part}", ContentType=content_type)
        listing = _relationships_part(owner)
        if listing not in self:
            self._changed[listing.lower()] = listing, parse(f'<Relationships xmlns="{_RELATIONSHIPS}"/>'.encode())
        root = self.edit(listing)
        taken = {element.get("Id") for element in root}
        new_id = next(name for number in count(1) if (name := f"rId{number}") not in taken)
        target = posixpath.relpath(f"/{part}", posixpath.dirname(f"/{owner}"))
        append(root, "Relationship", Id=new_id, Type=relationship_type, Target=target)
        return new_id

    def set_content_type(self, part: str, content_type: str | None) -> None:
        root = self.edit(CONTENT_TYPES)
        for element in [own for own in root if own.get("PartName", "").lower() == f"/{part.lower()}"]:
            root.remove(element)
        if content_type:
            append(root, "Override", PartName=f"/{part}", ContentType=content_type)

    def remove(self, owner: str, relationship: Relationship) -> None:
        """With the parts that belong to it."""
        for own in self.relationships(relationship.part):
            self.remove(relationship.part, own)
        listing = self.edit(_relationships_part(owner))
        listing.remove(next(element for element in listing if element.get("Id") == relationship.id))
        self.set_content_type(relationship.part, None)
        for part in (relationship.part, _relationships_part(relationship.part)):
            self._members.pop(part.lower(), None)
            self._changed.pop(part.lower(), None)

    def _contents(self) -> Iterator[tuple[str, bytes]]:
        for key in dict.fromkeys([*self._members, *self._changed]):
            if key not in self._changed:
                yield self._members[key].filename, self._archive.read(self._members[key])
                continue
            name, content = self._changed[key]
            if not isinstance(content, bytes):
                content = etree.tostring(content, xml_declaration=True, encoding="UTF-8", standalone=True)
            yield name, content

    def to_bytes(self) -> bytes:
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name, content in self._contents():
                # Without a time, so that the same result is the same bytes.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)
        return data.getvalue()

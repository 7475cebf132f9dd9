"""What Word and PowerPoint files share: parts that link to one another."""

import posixpath
import re
from typing import NamedTuple

from likewise_ingest.formats.archive import Archive, Element, parse_xml
from likewise_ingest.refusal import DAMAGED, Refusal

LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Repeats the content beside it in a form for older programs.
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

# Strict Open XML has the same elements under other namespaces.
_STRICT = re.compile(rb"""http://purl\.oclc\.org/ooxml/(\w+)/(\w+)(?=["'])""")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/\2"


class Link(NamedTuple):
    kind: str
    target: str


class Part:
    """An XML member of the archive. Without a name, it is the main one."""

    def __init__(self, archive: Archive, name: str = "") -> None:
        self.archive = archive
        name = name or next((link.target for link in _links(archive, "").values() if link.kind == "officeDocument"), "")
        if not name:
            raise Refusal(DAMAGED)
        self.name, xml = name, archive.read(name)
        self._strict_names = {found.expand(_USUAL): found[0] for found in _STRICT.finditer(xml)}
        self.is_strict = bool(self._strict_names)
        self.root: Element = parse_xml(_STRICT.sub(_USUAL, xml) if self.is_strict else xml)
        self.links = _links(archive, name)
        self._by_kind: dict[str, Part | None] = {}

    def of_kind(self, kind: str) -> "Part | None":
        if kind not in self._by_kind:
            targets = (link.target for link in self.links.values() if link.kind == kind and link.target in self.archive)
            self._by_kind[kind] = next((Part(self.archive, target) for target in targets), None)
        return self._by_kind[kind]

    def in_own_dialect(self, xml: bytes) -> bytes:
        """With the namespaces that this part had in its file."""
        for usual, strict in self._strict_names.items():
            xml = xml.replace(b'"%s"' % usual, b'"%s"' % strict)
        return xml

    def target(self, link_id: str | None) -> str | None:
        """The name of the member that one of its links points to, if the archive has it."""
        link = self.links.get(link_id or "")
        return link.target if link and link.target in self.archive else None


def links_name(source: str) -> str:
    """The name of the member that lists the links of this one."""
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _links(archive: Archive, source: str) -> dict[str, Link]:
    listing = links_name(source)
    return {
        link.get("Id"): Link(link.get("Type", "").rpartition("/")[2], archive.linked(source, link.get("Target", "")))
        for link in (archive.xml(listing) if listing in archive else ())
        if link.get("TargetMode") != "External"
    }

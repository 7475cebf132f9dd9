"""A Word file packed again, with some parts changed and all the others byte for byte."""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Sequence
from itertools import count

from lxml import etree

from likewise_ingest.formats.archive import Element
from likewise_ingest.formats.office import Part, links_name

_TYPES = "[Content_Types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_COMMENTS_LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
_STRICT_COMMENTS_LINK = "http://purl.oclc.org/ooxml/officeDocument/relationships/comments"
_LINKS = "{http://schemas.openxmlformats.org/package/2006/relationships}"


def changed_package(data: bytes, document: Part, parts: Sequence[Part], new_comments: Element | None) -> bytes:
    members = {part.name: part.in_own_dialect(_serialized(part.root)) for part in parts}
    if new_comments is not None:
        members |= _with_comments(document, new_comments)
    names = {name.lower(): name for name in members}
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        new.comment = old.comment
        for member in old.infolist():
            name = names.get(member.filename.replace("\\", "/").lower())
            with old.open(member) as kept:  # a member may understate its size
                content = members.pop(name) if name in members else kept.read(member.file_size + 1)
            new.writestr(member, content)
        for name, content in members.items():
            new.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _with_comments(document: Part, comments: Element) -> dict[str, bytes]:
    """A new part, and the two that must list it."""
    archive, listing = document.archive, links_name(document.name)
    paths = (posixpath.join(posixpath.dirname(document.name), f"{name}.xml") for name in _numbered("comments"))
    name = next(path for path in paths if path not in archive)
    links = archive.xml(listing) if listing in archive else etree.Element(_LINKS + "Relationships")
    taken = {link.get("Id") for link in links}
    link = {
        "Id": next(id_ for id_ in _numbered("comments") if id_ not in taken),
        "Type": _STRICT_COMMENTS_LINK if document.is_strict else _COMMENTS_LINK,
        "Target": posixpath.basename(name),
    }
    etree.SubElement(links, _LINKS + "Relationship", link)
    members = {name: document.in_own_dialect(_serialized(comments)), listing: _serialized(links)}
    if _TYPES in archive:
        types = archive.xml(_TYPES)
        if not any(entry.get("PartName") == f"/{name}" for entry in types):
            tag = etree.QName(etree.QName(types).namespace, "Override")
            etree.SubElement(types, tag, PartName=f"/{name}", ContentType=_COMMENTS_TYPE)
        members[_TYPES] = _serialized(types)
    return members


def _numbered(name: str) -> Iterator[str]:
    return (f"{name}{number or ''}" for number in count())


def _serialized(root: Element) -> bytes:
    return bytes(etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True))

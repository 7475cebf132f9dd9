"""The comments of a Word file, as marks on the text in their ranges."""

import zlib

from likewise_ingest.formats.archive import Element
from likewise_ingest.formats.docx.styles import W
from likewise_ingest.formats.office import Part
from likewise_ingest.paragraphs import Mark
from likewise_ingest.refusal import MAX_DEPTH, check_depth

RANGE_START, RANGE_END = W + "commentRangeStart", W + "commentRangeEnd"
BOOKMARK_START, BOOKMARK_END = W + "bookmarkStart", W + "bookmarkEnd"
EDGES = {RANGE_START, RANGE_END, BOOKMARK_START, BOOKMARK_END}

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_W15 = "{http://schemas.microsoft.com/office/word/2012/wordml}"


class Comments:
    """Knows which comments' ranges the reading is in."""

    def __init__(self, document: Part) -> None:
        comments, threads = document.of_kind("comments"), document.of_kind("commentsExtended")
        replies = {entry.get(_W15 + "paraId") for entry in (threads.root if threads else ()) if _is_reply(entry)}
        self._by_id = {
            comment.get(W + "id"): Mark.of("", _text(comment), comment.get(W + "author", ""))
            for comment in (comments.root if comments else ())
            if replies.isdisjoint(paragraph.get(_W14 + "paraId", "") for paragraph in comment)
        }
        self._by_bookmark = {bookmark_stem(mark.label): mark for mark in self._by_id.values() if mark.is_ours}
        self.open: dict[tuple[str, str], Mark] = {}  # by the tag and the id that end it
        self._ends: dict[Element, set[str]] = {}  # the ids of the ranges that end in each part of the file

    def passed(self, edge: Element) -> None:
        """The start or the end of a range."""
        id_ = edge.get(W + "id")
        if edge.tag == RANGE_START:
            if id_ in self._by_id and id_ in self._ends_in(edge.getroottree().getroot()):
                self.open[RANGE_END, id_] = self._by_id[id_]
        elif edge.tag == BOOKMARK_START:
            if mark := self._by_bookmark.get(edge.get(W + "name", "").rpartition("_")[0]):
                self.open[BOOKMARK_END, id_] = mark
        else:
            self.open.pop((edge.tag, id_), None)
        check_depth(len(self.open), MAX_DEPTH, "comments")

    def marks(self, colour: str) -> tuple[Mark, ...]:
        """On text that is highlighted in this colour, or in none."""
        if not (colour or self.open):
            return ()
        # A reviewer who wipes off a highlight of ours need not delete its comment too.
        comments = [mark._replace(colour=colour) for mark in self.open.values() if colour or not mark.is_ours]
        return tuple(dict.fromkeys([Mark(colour), *comments] if colour else comments))

    def _ends_in(self, root: Element) -> set[str]:
        """A start without an end is a comment on a point, and not on all that follows."""
        if root not in self._ends:
            self._ends[root] = {end.get(W + "id") for end in root.iter(RANGE_END)}
        return self._ends[root]


def bookmark_stem(label: str) -> str:
    """A comment in a note or a text box crashes some programs, so ours stands in the body, where that is anchored.

    A hidden bookmark has its range, and is named after its label, since programs number comments anew.
    """
    return f"_Likewise{zlib.crc32(label.encode()):08x}"


def _is_reply(entry: Element) -> bool:
    return entry.get(_W15 + "paraIdParent") is not None


def _text(comment: Element) -> str:
    return " ".join("".join(text.text or "" for text in part.iter(W + "t")) for part in comment.iter(W + "p"))

"""From the characters that are marked to the sentences that were meant."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from likewise.v1.ingest_pb2 import Content, HighlightGroup
from likewise_ingest.paragraphs import Anchor, Mark
from likewise_ingest.refusal import MAX_HIGHLIGHTS, Refusal, check_count

# These count visible characters.
_SPILL = 12  # fewer, at an end of a highlight that lies mostly elsewhere, are a slip of the hand
_SPECK = 2  # and fewer than this are one anywhere
_GAP = 3  # a highlight goes on over so many, since a PDF tells only roughly where in its line a character is
_QUOTE = 16  # a shorter comment is a label, even if the text has the same words


class _Piece(NamedTuple):
    start: int
    end: int
    mark: Mark


class _Part(NamedTuple):
    start: int
    end: int
    sentence: int | None  # None for a heading


def highlight_groups(content: Content, anchors: Sequence[Anchor]) -> list[HighlightGroup]:
    """A group for each comment, and one for each colour that was used without a comment, in order of appearance."""
    if not any(anchor.marks for anchor in anchors):
        return []
    text, parts = content.text, _parts(content)
    chosen: list[tuple[int, Mark]] = []
    for stroke in _strokes(text, anchors):
        if _is_quoted(text, stroke):
            stroke = [piece._replace(mark=Mark(piece.mark.colour)) for piece in stroke]
        chosen += _meant(text, stroke, parts)
        check_count(len(chosen), MAX_HIGHLIGHTS, "highlights")
    return _grouped(sorted(set(chosen)))


def check_groups(groups: Sequence[HighlightGroup], sentence_count: int) -> None:
    """Those of an import."""
    check_count(sum(len(group.sentences) for group in groups), MAX_HIGHLIGHTS, "highlights")
    for group in groups:
        if any(left >= right for left, right in pairwise([-1, *group.sentences, sentence_count])):
            raise Refusal("has highlights that are out of order, or are of no sentence.")


def _parts(content: Content) -> list[_Part]:
    sentences = enumerate(zip(content.sentences.starts, content.sentences.ends, strict=True))
    headings = zip(content.headings.starts, content.headings.ends, strict=True)
    parts = [_Part(*span, index) for index, span in sentences] + [_Part(*span, None) for span in headings]
    return sorted(parts, key=lambda part: (part.start, part.end))


def _strokes(text: str, anchors: Sequence[Anchor]) -> list[list[_Piece]]:
    """What was marked in one go: pieces that follow one another, with the same comment or else the same colour."""
    strokes: list[list[_Piece]] = []
    latest: dict[Mark, list[_Piece]] = {}
    for anchor, following in pairwise([*anchors, Anchor(len(text))]):
        for mark in anchor.marks:
            stroke = latest.get(_subject(mark))
            if not stroke or _visible(text[stroke[-1].end : anchor.offset][:100]) > _GAP:
                strokes.append(stroke := [])
                latest[_subject(mark)] = stroke
            stroke.append(_Piece(anchor.offset, following.offset, mark))
    return strokes


def _is_quoted(text: str, stroke: list[_Piece]) -> bool:
    """Some PDF readers copy the highlighted words into the comment."""
    mark, start, end = stroke[0].mark, stroke[0].start, stroke[-1].end
    comment = _letters(mark.label)
    if mark.is_ours or len(comment) < _QUOTE:
        return False
    around = _letters(text[max(0, start - _SPILL) : end + _SPILL])
    return comment in around and len(comment) > 0.7 * len(_letters(text[start:end]))


def _meant(text: str, stroke: list[_Piece], parts: list[_Part]) -> Iterator[tuple[int, Mark]]:
    covered: defaultdict[_Part, Counter[Mark]] = defaultdict(Counter)
    for start, end, mark in stroke:
        first = bisect_right(parts, start, key=lambda part: part.end)
        for part in parts[first : bisect_left(parts, end, key=lambda part: part.start)]:
            covered[part][mark] += _visible(text[max(start, part.start) : min(end, part.end)])
    most = max((marks.total() for marks in covered.values()), default=0)
    for part, marks in covered.items():
        count = marks.total()
        is_meant = count >= _SPILL or count == most >= _SPECK or 2 * count > _visible(text[part.start : part.end])
        if is_meant and part.sentence is not None:
            yield part.sentence, marks.most_common(1)[0][0]


def _grouped(chosen: list[tuple[int, Mark]]) -> list[HighlightGroup]:
    commented = {(index, mark.colour) for index, mark in chosen if mark.label}
    colours: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, mark in chosen:
        if mark.label and mark.colour:
            colours[mark.label][mark.colour] += 1
    colour_of = {label: counts.most_common(1)[0][0] for label, counts in colours.items()}
    # In a file that we marked, a colour stands for its label, so a reviewer who adds a highlight need not type that.
    legend: defaultdict[str, set[str]] = defaultdict(set)
    for _, mark in chosen:
        if mark.is_ours and mark.label in colour_of:
            legend[colour_of[mark.label]].add(mark.label)
    groups: defaultdict[Mark, set[int]] = defaultdict(set)
    for index, mark in chosen:
        if mark.label:
            groups[_subject(mark)].add(index)
        elif (index, mark.colour) not in commented:
            labels = legend[mark.colour]
            groups[Mark(label=min(labels)) if len(labels) == 1 else Mark(mark.colour)].add(index)
    return [
        HighlightGroup(
            label=subject.label or None,
            colour=subject.colour or colour_of.get(subject.label),
            sentences=sorted(indexes),
        )
        for subject, indexes in groups.items()
    ]


def _subject(mark: Mark) -> Mark:
    return Mark(label=mark.label) if mark.label else Mark(mark.colour)


def _visible(text: str) -> int:
    return sum(map(len, text.split()))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))

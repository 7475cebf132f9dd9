"""Finding the sentences of a document that an example's pasted text stands for."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import sentencex

from likewise.v1.ingest_pb2 import Content
from likewise_common.errors import InvalidError

# A word, or one character of a script that is written without spaces.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ASCII_GAPS = {code: code if chr(code).isalnum() else 32 for code in range(128)}  # the same, and far faster
_CITATION = re.compile(r"\[\d{1,4}\]")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,3}|[a-z])[.)](?!\S)")
_STOP = re.compile(r"[.!?。]\W{0,3}$")
# Each is looked for all through the document.
MAX_PIECES = 5_000


class Passage(NamedTuple):
    """A stretch of a quote that is in one place of the document, or in none, or in several."""

    quote: int  # from 0
    line: int  # from 1
    text: str
    sentences: tuple[int, ...]  # none unless it has just one place
    places: int  # not counting those outside sentences
    is_there: bool  # if only as a heading


class _Piece(NamedTuple):
    """A stretch of pasted text with no line end or sentence end in it."""

    line: int
    text: str
    letters: str


def parts_of(content: Content) -> list[tuple[str, int | None]]:
    """The sentences with their indexes, and with None what lies between them: headings and speakers' labels."""
    parts: list[tuple[str, int | None]] = []
    text, done = content.text, 0
    for index, (start, end) in enumerate(zip(content.sentences.starts, content.sentences.ends, strict=True)):
        parts += [(line, None) for line in text[done:start].splitlines() if line.strip()]
        parts.append((text[start:end], index))
        done = end
    return [*parts, (text[done:], None)]


class Quotes:
    def __init__(self, parts: Sequence[tuple[str, int | None]]) -> None:
        self._indexes = [index for _, index in parts]
        self._document = _Letters([text for text, _ in parts])

    def passages(self, quotes: Sequence[str]) -> list[Passage]:
        pieces = list(map(_pieces, quotes))
        if sum(map(len, pieces)) > MAX_PIECES:
            raise InvalidError(
                f"The example has over {MAX_PIECES:,} lines or sentences. Keep only those that belong in a summary."
            )
        return [passage for number, own in enumerate(pieces) for passage in self._passages(number, own)]

    def _passages(self, quote: int, pieces: list[_Piece]) -> Iterator[Passage]:
        first = 0
        while first < len(pieces):
            # The user may have numbered their examples. Without its number, a numbered sentence is still found.
            if number := _ITEM_NUMBER.match(pieces[first].text):
                pieces[first] = pieces[first]._replace(letters="".join(_tokens(pieces[first].text[number.end() :])))
            if not pieces[first].letters:
                first += 1
                continue
            count, places = self._document.longest_run(pieces, first)
            indexes = [tuple(n for part in place if (n := self._indexes[part]) is not None) for place in places]
            found = list(filter(None, indexes))
            # The rest of a wrapped sentence that is not there must not pass for a fragment of another.
            while not places and self._document.is_tail(pieces, first + count):
                count += 1
            text = " ".join(piece.text for piece in pieces[first : first + count])
            sentences = found[0] if len(found) == 1 else ()
            yield Passage(quote, pieces[first].line, text, sentences, len(found), bool(places))
            first += count


class _Letters:
    """A document as one run of letters and digits, so that spacing, quotes and other punctuation cannot matter."""

    def __init__(self, texts: Sequence[str]) -> None:
        tokens = [_tokens(text) for text in texts]
        parts = list(map("".join, tokens))
        self._letters = "".join(parts)
        self._word_edges = set(accumulate(map(len, chain.from_iterable(tokens)), initial=0))
        self._ends = list(accumulate(map(len, parts)))
        self._part_edges = {0, *self._ends}

    def is_tail(self, pieces: Sequence[_Piece], place: int) -> bool:
        """Whether a piece goes on from the line above it, and is no sentence's beginning."""
        if place == len(pieces) or pieces[place].line != pieces[place - 1].line + 1:
            return False
        begins = any(self._letters.startswith(pieces[place].letters, edge) for edge in self._part_edges)
        return not begins and not _STOP.search(pieces[place - 1].text)

    def longest_run(self, pieces: Sequence[_Piece], first: int) -> tuple[int, list[range]]:
        """How many pieces from `first` on follow one another in the document, and the parts of each place they do."""
        starts = [start for start in self._occurrences(pieces[first].letters) if start in self._word_edges]
        best: tuple[int, list[tuple[int, int]]] = (1, [])
        length, reached_an_end = 0, False
        for last in range(first, len(pieces)):
            starts = [start for start in starts if self._letters.startswith(pieces[last].letters, start + length)]
            if not starts:
                break
            length += len(pieces[last].letters)
            spans = [(start, start + length) for start in starts if start + length in self._word_edges]
            ending = [span for span in spans if span[1] in self._part_edges]
            # Past a sentence's end, a run counts only where it reaches another: the next line may be from
            # elsewhere, and merely begin as the next sentence does.
            runs_on = last + 1 < len(pieces) and pieces[last + 1].text[0].islower()
            if spans and (not reached_an_end or (ending and not runs_on)):
                whole = [span for span in ending if span[0] in self._part_edges]
                best = (last - first + 1, whole or (ending if reached_an_end else spans))
            reached_an_end = reached_an_end or bool(ending)
        count, spans = best
        places = {range(bisect_right(self._ends, start), bisect_left(self._ends, end) + 1) for start, end in spans}
        return count, list(places)

    def _occurrences(self, letters: str) -> Iterator[int]:
        start = -1
        while (start := self._letters.find(letters, start + 1)) >= 0:
            yield start


def _pieces(pasted: str) -> list[_Piece]:
    pieces = []
    for number, line in enumerate(pasted.split("\n"), 1):
        for text in map(str.strip, sentencex.segment("en", line)):
            if letters := "".join(_tokens(text)):
                pieces.append(_Piece(number, text, letters))
    return pieces


def _tokens(text: str) -> list[str]:
    # Citation marks come along when text is copied from a browser, but are not in the document as it was read.
    plain = _CITATION.sub(" ", unicodedata.normalize("NFKC", text)).casefold()
    return plain.translate(_ASCII_GAPS).split() if plain.isascii() else _TOKEN.findall(plain)

"""A block's sentences, as exact spans that lose no visible character."""

import re
from collections.abc import Iterator

import sentencex

from likewise_ingest.blocks import Block, trimmed

# sentencex takes everything after an unbalanced quote or bracket for one sentence. A window bounds the damage.
WINDOW = 3_000
# Longer than nearly any real sentence.
_SUSPECT = 600

_SPACE = re.compile(r"\s")
_ITEM_MARKER = re.compile(r"\s*(?:[^\w\s\"'“‘„«(\[]|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{1,5}|[IVX]{1,5})(?:\)|\.))\s+")
_UNSTOPPED = re.compile(r"[\w,]\)?$")
_INITIAL = re.compile(r"(?:^|[\s.])[A-ZА-Я]\.$")
_DAY = re.compile(r"\b\d\d?\.$")
_GERMAN_MONTH = re.compile(r"Januar|Februar|März|April|Mai\b|Ju[nl]i\b|August|(?:Septem|Okto|Novem|Dezem)ber")
_LETTER = re.compile(r"[^\W\d_]")
_ENCLOSERS = re.compile(r"""["'“”‘’„«»「」『』（）()\[\]{}`]""")


def sentence_spans(text: str, block: Block, language: str) -> Iterator[Block]:
    start = block.start
    while start < block.end:
        end = min(start + WINDOW, block.end)
        # One character for one, so that offsets hold while line wraps vanish.
        window = _SPACE.sub(" ", text[start:end])
        cuts = _cuts(window, language)
        if end < block.end:
            # The window cut its last sentence short, so the next window starts with it.
            cuts = cuts[:-1] or [window.rfind(" ") + 1 or len(window)]
        for left, right in zip([0, *cuts], cuts, strict=False):
            if sentence := trimmed(text, start + left, start + right):
                yield sentence
        start += cuts[-1]


def _cuts(window: str, language: str) -> list[int]:
    """Where the window's sentences end. The last cut is the window's end."""
    cuts = [0]
    for end in _ends(window, language):
        start = cuts[-1]
        piece = window[start:end]
        if marker := _ITEM_MARKER.match(piece):
            # sentencex keeps a list's item whole, however many sentences it has.
            cuts += [start + marker.end() + cut for cut in _ends(piece[marker.end() :], language)[:-1]]
        if len(piece) > _SUSPECT:
            # Split as if it had no quotes or brackets, so that neither a stray one nor a long speech hides sentences.
            bare = _ENCLOSERS.sub("\u200b", piece)
            cuts += [start + _after_closers(piece, cut) for cut in _ends(bare, language)[:-1]]
        cuts.append(end)
    ends = [cut for cut in sorted(set(cuts[1:])) if cut == len(window) or not _goes_on(window, cut, language)]
    return _without_wordless(window, ends)


def _goes_on(window: str, cut: int, language: str) -> bool:
    """sentencex also cuts at an enumeration inside a sentence, and knows few abbreviations outside English."""
    before, after = window[max(0, cut - 12) : cut].rstrip(), window[cut : cut + 12].lstrip()
    if _UNSTOPPED.search(before):
        return True
    if language == "en" or window.islower():
        return False
    is_date = language == "de" and _DAY.search(before) and _GERMAN_MONTH.match(after)
    return bool(is_date or _INITIAL.search(before)) or (before.endswith(".") and after[:1].islower())


def _without_wordless(window: str, cuts: list[int]) -> list[int]:
    """A piece with no letter, such as an item's number, joins the sentence after it, or else the last."""
    kept = [cut for start, cut in zip([0, *cuts], cuts, strict=False) if _LETTER.search(window, start, cut)]
    return [*kept[:-1], len(window)]


def _ends(text: str, language: str) -> list[int]:
    ends = [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, text)]
    return [*(end for end in ends if 0 < end < len(text)), len(text)]


def _after_closers(text: str, cut: int) -> int:
    while cut < len(text) and text[cut - 1] != " " and _ENCLOSERS.match(text, cut):
        cut += 1
    return cut

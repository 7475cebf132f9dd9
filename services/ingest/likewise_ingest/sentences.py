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
_LETTER = re.compile(r"[^\W\d_]")
_ENCLOSERS = re.compile(r"""["'“”‘’„«»()\[\]{}`]""")


def sentence_spans(text: str, block: Block) -> Iterator[Block]:
    start = block.start
    while start < block.end:
        end = min(start + WINDOW, block.end)
        # One character for one, so that offsets hold while line wraps vanish.
        window = _SPACE.sub(" ", text[start:end])
        cuts = _cuts(window)
        if end < block.end:
            # The window cut its last sentence short, so the next window starts with it.
            cuts = cuts[:-1] or [window.rfind(" ") + 1 or len(window)]
        for left, right in zip([0, *cuts], cuts, strict=False):
            if sentence := trimmed(text, start + left, start + right):
                yield sentence
        start += cuts[-1]


def _cuts(window: str) -> list[int]:
    """Where the window's sentences end. The last cut is the window's end."""
    cuts = [0]
    for end in _ends(window):
        start = cuts[-1]
        piece = window[start:end]
        if len(piece) > _SUSPECT:
            # Split as if it had no quotes or brackets, so that neither a stray one nor a long speech hides sentences.
            cuts += [start + _after_closers(piece, cut) for cut in _ends(_ENCLOSERS.sub("\u200b", piece))[:-1]]
        cuts.append(end)
    return _without_wordless(window, sorted(set(cuts[1:])))


def _without_wordless(window: str, cuts: list[int]) -> list[int]:
    """A piece with no letter, such as an item's number, joins the sentence after it, or else the last."""
    kept = [cut for start, cut in zip([0, *cuts], cuts, strict=False) if _LETTER.search(window, start, cut)]
    return [*kept[:-1], len(window)]


def _ends(text: str) -> list[int]:
    ends = [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries("en", text)]
    return [*(end for end in ends if 0 < end < len(text)), len(text)]


def _after_closers(text: str, cut: int) -> int:
    while cut < len(text) and text[cut - 1] != " " and _ENCLOSERS.match(text, cut):
        cut += 1
    return cut

"""Scripts that do not run from left to right. A PDF holds their letters as they look, not as they are read."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from likewise_ingest.formats.pdf.geometry import UPRIGHT, Frame, Word, rows

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SQUARE = re.compile("[\u3000-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe10-\ufe4f\uff00-\uff60]")
_KANA = re.compile("[\u3041-\u30ff]+")
_DOWNWARD = Frame.at(270)

# One letter for each of Unicode's bidirectional classes that matter: strong, numeric, and what belongs to numbers.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "CS": "s", "ES": "s", "ET": "t"}
_FORWARD = re.compile(r"L(?:[^R]*[LN])?|t*N+(?:sN+)*t*")
_BACKWARD = re.compile(r"R(?:[^L]*R)?")
_MIRRORED = str.maketrans("()[]{}", ")(][}{")
_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
_GUTTER, _SPACE = 0.8, 0.14  # ems


def with_vertical_turned(words: list[Word]) -> list[Word]:
    """Chinese, Japanese or Korean letters that stand upright, one below another, as a line that runs down."""
    if not _SQUARE.search("".join([word.text for word in words])):
        return words
    stacks: list[list[Word]] = []
    for word in words:
        if stacks and _is_stacked(stacks[-1][-1], word):
            stacks[-1].append(word)
        else:
            stacks.append([word])
    letters = [sum(bool(_SQUARE.search(word.text)) for word in stack) for stack in stacks]
    stacked = sum(count for count in letters if count > 2)
    # A column may hold a single letter. On a horizontal page, a few short lines may stand one below another.
    is_vertical_page = stacked > sum(len(word.text) for word in words) / 2
    turned = []
    for stack, count in zip(stacks, letters, strict=True):
        is_vertical = count > 3 or (is_vertical_page and count and len(stack[0].text) == 1)
        turned += [_downward(word) for word in stack] if is_vertical else stack
    if not is_vertical_page:
        return turned
    # Small kana beside a column only say how its letters sound.
    size = sorted(word.size for word in turned)[len(turned) // 2]
    return [word for word in turned if word.size > 0.6 * size or not _KANA.fullmatch(word.text)]


def _is_stacked(above: Word, word: Word) -> bool:
    is_short = all(
        part.frame is UPRIGHT and len(part.text) <= 3 and part.width < 1.6 * part.size for part in (above, word)
    )
    return is_short and abs(word.left - above.left) < 0.8 * word.size and 0.2 < (word.y - above.y) / word.size < 1.8


def _downward(word: Word) -> Word:
    # The baseline is where that of Latin letters lies, when they are turned on their side in the same column.
    baseline = 0.38 * word.size - (word.left + word.right) / 2
    top = word.y - 0.88 * word.size
    return replace(word, left=top, right=top + word.size, y=baseline, frame=_DOWNWARD, is_spaced=False)


def in_reading_order(words: list[Word]) -> list[Word]:
    """The words of one frame. If most run from right to left, all come back in the mirrored frame."""
    text = "".join([word.text for word in words])
    if not RIGHT_TO_LEFT.search(text):
        return words
    is_mirrored = _is_mostly_backward(text)
    frame = words[0].frame._replace(mirror=-1) if is_mirrored else words[0].frame
    ordered = []
    for row in rows(words):
        letters = [letter for word in row for letter in (word.letters() if len(word.text) > 1 else [word])]
        pieces = list(_pieces(_clusters(letters)))
        for piece in reversed(pieces) if is_mirrored else pieces:
            left = -piece[-1].right if is_mirrored else piece[0].left
            is_spaced = True
            # The letters are set again in the order that they are read, over the same stretch of the line.
            for letter in _read(piece, is_mirrored):
                if letter.text != " ":
                    ordered.append(
                        replace(letter, left=left, right=left + letter.width, frame=frame, is_spaced=is_spaced)
                    )
                left, is_spaced = left + letter.width, letter.text == " "
    return ordered


def _is_mostly_backward(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def _clusters(letters: list[Word]) -> list[Word]:
    """From left to right, each letter with its vowel marks, and the letters of a ligature as one."""
    marks = [letter for letter in letters if letter.text and unicodedata.category(letter.text) == "Mn"]
    is_mark = set(map(id, marks))
    clusters: list[Word] = []
    for letter in sorted((letter for letter in letters if id(letter) not in is_mark), key=lambda letter: letter.left):
        if clusters and letter.left - clusters[-1].left < 0.01:
            last = clusters[-1]
            last.text, last.right = _ligature(last.text, letter.text), max(last.right, letter.right)
        else:
            clusters.append(letter)
    for mark in marks if clusters else ():
        min(clusters, key=lambda base: abs(base.left + base.right - mark.left - mark.right)).text += mark.text
    return clusters


def _ligature(first: str, second: str) -> str:
    """PDFium mostly reverses its letters with the rest. Lam and alef make one only in that order."""
    is_reversed = RIGHT_TO_LEFT.match(second) and not (first == _LAM and second in _ALEFS)
    return second + first if is_reversed else first + second


def _pieces(letters: list[Word]) -> Iterator[list[Word]]:
    """Cut at gutters, with spaces as letters of their own."""
    piece = letters[:1]
    for before, letter in pairwise(letters):
        gap = (letter.left - before.right) / max(before.size, letter.size)
        if gap > _GUTTER:
            yield piece
            piece = []
        elif gap > _SPACE:
            piece.append(replace(letter, text=" ", left=before.right, right=letter.left))
        else:
            before.right = letter.left
        piece.append(letter)
    if piece:
        yield piece


def _read(letters: list[Word], is_page_backward: bool) -> list[Word]:
    """Undoes Unicode's bidirectional algorithm, for text with no more than two levels."""
    classes = "".join(_CLASSES.get(unicodedata.bidirectional(letter.text[:1] or " "), " ") for letter in letters)
    text = "".join(letter.text for letter in letters)
    strong = classes.strip(" Nst")
    is_backward = _is_mostly_backward(text) or (
        is_page_backward and ("R" in strong[:1] + strong[-1:] or text[:1] == ".")
    )
    ordered = letters[:]
    for start, end in [(0, len(letters))] if is_backward else [run.span() for run in _BACKWARD.finditer(classes)]:
        forward = [run.span() for run in _FORWARD.finditer(classes, start, end)]
        for first, last in forward:
            ordered[first:last] = reversed(ordered[first:last])
        ordered[start:end] = reversed(ordered[start:end])
    if "R" in classes:
        _face_brackets(ordered)
    return ordered


def _face_brackets(letters: list[Word]) -> None:
    """Programs disagree on whether a mirrored bracket is named by its shape or by its meaning, so its place decides."""
    texts = [" ", *(letter.text or " " for letter in letters), " "]
    for letter, before, after in zip(letters, texts, texts[2:], strict=False):
        opens, closes = before == " " and after[0].isalnum(), before != " " and not after[0].isalnum()
        if (opens and letter.text in (")", "]", "}")) or (closes and letter.text in ("(", "[", "{")):
            letter.text = letter.text.translate(_MIRRORED)

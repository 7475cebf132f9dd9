"""A page as pixels."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from likewise_ingest.formats.pdf.geometry import Rect


def rendered(page: pypdfium2.PdfPage, part: Rect, pixels: int, is_grey: bool = True) -> np.ndarray:
    """A part of an unturned page, without annotations. The whole would have `pixels` along its longer side."""
    bounds = Rect(*page.get_bbox())
    scale = pixels / max(bounds.width, bounds.height)
    width, height = max(1, round(scale * part.width)), max(1, round(scale * part.height))
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_Gray if is_grey else raw.FPDFBitmap_BGR)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    whole = bounds.left - part.left, part.top - bounds.top, bounds.width, bounds.height
    raw.FPDF_RenderPageBitmap(bitmap, page, *(round(scale * length) for length in whole), 0, 0)
    return np.array(bitmap.to_numpy())


@contextmanager
def left_out(sources: Iterable[Any]) -> Iterator[None]:
    """These objects are not drawn until the block ends."""
    sources = list(sources)
    for source in sources:
        raw.FPDFPageObj_SetIsActive(source, False)
    try:
        yield
    finally:
        for source in sources:
            raw.FPDFPageObj_SetIsActive(source, True)

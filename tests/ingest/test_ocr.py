import random
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from fpdf import FPDF
from PIL import Image, ImageDraw

from harness.files import FONT, outline, picture_file, printed
from likewise_common.errors import InvalidError, TooLargeError
from likewise_ingest.formats.catalog import read_file, scan_page
from likewise_ingest.refusal import Refusal
from likewise_ingest.scans.needs import FAILED, NeedsOcr


def pages(*contents):
    """Each page is a picture or None, and lines of typed text. It is small, since OCR takes time by the pixel."""
    file = FPDF(unit="pt", format=(460, 130))
    for picture, *lines in contents:
        file.add_page()
        if picture:
            file.image(picture, 0, 0, file.w, file.h)
        file.set_font("Courier", size=8)
        for place, line in enumerate(lines):
            file.text(60, 110 - 9 * place, line)
    return bytes(file.output())


def needing_ocr(data):
    try:
        read_file("file", data, {})
    except NeedsOcr as needs:
        return needs.pages
    return []


@pytest.mark.parametrize("degrees", [4, 92, 177, 270])
def test_a_picture_is_read_however_it_lies_and_its_boxes_lie_over_its_ink(degrees):
    picture = printed("The old bridge is shut until the", "end of May.").rotate(
        degrees, Image.BICUBIC, True, fillcolor=255
    )
    (paragraph,) = read_file("photo.jpg", picture_file(picture, "JPEG")).paragraphs
    assert paragraph.text == "The old bridge is shut until the end of May."
    lefts, tops, rights, bottoms = zip(*(anchor.box for anchor in paragraph.anchors), strict=True)
    around = np.array([min(lefts), min(tops), max(rights), max(bottoms)]) * (picture.size * 2)
    assert around == pytest.approx(picture.point(lambda level: level < 128).getbbox(), abs=20)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_boxes_are_on_a_photo_as_its_camera_says_to_show_it(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    reading = read_file("photo", picture_file(printed("The bridge is shut.").rotate(90, expand=True), kind, exif=exif))
    assert reading.paragraphs[0].text == "The bridge is shut."
    assert reading.paragraphs[0].anchors[0].box == pytest.approx((0.04, 0.17, 0.55, 0.42), abs=0.08)


def test_each_page_of_a_tiff_is_read_and_a_blank_one_passes_in_silence():
    deep = Image.fromarray(np.asarray(printed("The ferry runs.")).astype(np.uint16) * 200 + 4000)
    reading = read_file(
        "fax.tif",
        picture_file(
            printed("The bridge is shut.").convert("1"), "TIFF", save_all=True, append_images=[printed(), deep]
        ),
    )
    assert [(part.text, part.anchors[0].page) for part in reading.paragraphs] == [
        ("The bridge is shut.", 1),
        ("The ferry runs.", 3),
    ]
    assert reading.warnings == ["OCR read pages 1, 3. Check figures and names against the original."]


def test_struck_words_and_powers_are_seen_in_a_scan_and_underlines_strike_nothing():
    picture = printed("Pay in ninety thirty days.", "It holds 10   cells.")
    draw, edges = ImageDraw.Draw(picture), [20 + FONT.getlength("Pay in ninety thirty"[:n]) for n in (7, 13, 14, 20)]
    draw.line((edges[0], 40, edges[1], 40), width=2)
    draw.line((edges[2], 51, edges[3], 51), width=2)
    draw.text((20 + FONT.getlength("It holds 10"), 54), "6", font=FONT.font_variant(size=19))
    assert outline(picture_file(picture)) == ["Pay in thirty days.", "It holds 10⁶ cells."]


def test_a_scan_among_typed_pages_is_read_in_its_place_with_its_stamp():
    data = pages(
        (None, "A letter follows."), (printed("The beam is rotten."), "Received in May."), (None, "So it ends.")
    )
    assert outline(data) == ["A letter follows.", "The beam is rotten.", "Received in May.", "So it ends."]


def test_a_scan_that_is_pasted_between_typed_lines_is_read_there():
    file = FPDF(unit="pt", format=(612, 200))
    file.add_page()
    file.set_font("Helvetica", size=12)
    file.text(70, 50, "The letter follows.")
    file.image(printed("The main beam of the barn is rotten and must go.", size=(680, 70)), 70, 80, 300)
    file.text(70, 150, "So it ends.")
    expected = ["The letter follows.", "The main beam of the barn is rotten and must go.", "So it ends."]
    assert outline(bytes(file.output())) == expected


def test_only_pages_that_may_hold_unread_words_go_to_ocr():
    scan, sky = (
        printed("The beam is rotten and must go.", "The roof is sound for some years."),
        Image.linear_gradient("L"),
    )
    prose = ["The keeper of the lock opens the gates at dawn and shuts them at dusk."] * 8
    assert needing_ocr(pages((printed(),), (scan, "Exhibit 4"), (sky, "A view."), (scan, *prose), (None,))) == [2]


def test_a_scan_with_a_text_layer_is_read_from_the_layer():
    file = FPDF(unit="pt", format=(460, 130))
    file.add_page()
    file.image(printed("The beam is rotten and must go."), 0, 0, file.w, file.h)
    file.set_font("Courier", size=20)
    file.text_mode = "INVISIBLE"
    file.text(20, 45, "The beam is rotten and must go.")
    assert needing_ocr(bytes(file.output())) == []
    assert outline(bytes(file.output())) == ["The beam is rotten and must go."]


def test_a_page_on_which_ocr_failed_is_named_and_the_rest_is_kept():
    reading = read_file("file", pages((None, "A letter follows."), (printed("The beam is rotten."),)), {2: FAILED})
    assert [paragraph.text for paragraph in reading.paragraphs] == ["A letter follows."]
    assert "OCR failed on page 2" in reading.warnings[0]


def test_a_picture_without_words_is_refused():
    grain = Image.fromarray(np.random.default_rng(0).integers(0, 255, (100, 100), np.uint8))
    with pytest.raises(InvalidError, match="finds no words"):
        outline(picture_file(grain))


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_a_picture_of_too_many_pixels_is_refused_unopened(side):
    data = picture_file(printed())
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(TooLargeError, match="million pixels"):
        outline(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_a_picture_of_too_many_pixels_in_a_pdf_is_named_and_left_unopened():
    data = pages((printed(size=(99_999, 1)), "A view follows.")).replace(b"/Height 1\n", b"/Height 9999\n")
    assert read_file("file", data, {}).warnings == [
        "A picture on page 1 has over 120 million pixels, and was not read."
    ]


def test_a_scan_of_too_many_pages_is_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr("likewise_ingest.scans.needs.MAX_SCANNED_PAGES", 2)
    dot = Image.new("1", (1, 1))
    with pytest.raises(TooLargeError, match="over 2 scanned pages"):
        outline(picture_file(dot, "TIFF", save_all=True, append_images=[dot, dot]))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_a_damaged_picture_is_read_or_refused(kind, monkeypatch):
    monkeypatch.setattr("likewise_ingest.scans.pictures.has_marks", lambda pixels: False)  # only opening is on trial
    chance, whole, opened = random.Random(13), picture_file(printed("Shut.", size=(60, 50)), kind, dpi=(200, 100)), 0
    for _ in range(200):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(8, len(whole))])])
        for _ in range(chance.randint(0, 3)):
            data[chance.randrange(6, min(200, len(data)))] = chance.randrange(256)
        with suppress(Refusal):
            opened += all(scan_page("file", bytes(data), number) for number in needing_ocr(bytes(data)))
    assert 0 < opened < 200

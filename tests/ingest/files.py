"""Making PDF and Word files, and reading them back."""

import io
import zipfile

import docx
from fpdf import FPDF

from likewise.v1.ingest_pb2 import Source
from likewise_ingest.reading import read


def outline(data, name="file"):
    """The sentences, and the headings marked with #, in reading order."""
    content = read(Source(name=name, file=data))
    kinds = (("", content.sentences), ("# ", content.headings))
    parts = sorted(
        (start, end, mark) for mark, spans in kinds for start, end in zip(spans.starts, spans.ends, strict=True)
    )
    return [mark + content.text[start:end] for start, end, mark in parts]


def pdf(*pages, password=None):
    """A page is a list of (x, y, text), with a size and a style if they are not the body's, drawn in that order."""
    file = FPDF(unit="pt")
    if password:
        file.set_encryption(owner_password=password, user_password=password)
    for page in pages:
        file.add_page()
        for x, y, text, *font in page:
            file.set_font("Courier", *font[1:], size=font[0] if font else 10)
            file.text(x, y, text)
    return bytes(file.output())


def column(lines, x=50, y=100, step=12):
    return [(x, y + step * place, line) for place, line in enumerate(lines)]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word_file(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def archive(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, data in members.items():
            packed.writestr(name, data)
    return file.getvalue()

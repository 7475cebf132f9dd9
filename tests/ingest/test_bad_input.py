import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from fpdf import FPDF
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from harness.files import PAST_LIMITS, archive, column, pdf, word_file
from harness.support import eventually, ok, problem
from likewise.v1.ingest_pb2 import Source
from likewise_common.errors import InvalidError, TooLargeError
from likewise_ingest import refusal
from likewise_ingest.isolation import Isolation

PAGE = column(["The lock is shut."])
GOOD = Source(name="good", text="The lock is open.")


def scan():
    file = FPDF(unit="pt")
    file.add_page()
    file.image(Image.new("L", (20, 30)), 0, 0, file.w, file.h)
    return bytes(file.output())


UNREADABLE = [
    ("empty.pdf", lambda: b"", "is empty"),
    ("data.bin", lambda: bytes(range(256)), "binary data"),
    ("scan.pdf", scan, "pages are blank"),
    ("locked.pdf", lambda: pdf(PAGE, password="secret"), "is encrypted"),
    ("half.pdf", lambda: pdf(PAGE, PAGE)[:-200], "cut short"),
    ("half.docx", lambda: word_file("The lock is shut.")[:-200], "cut short"),
    ("blank.docx", word_file, "is empty"),
    ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    ("old.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "old Office format"),
    ("sheet.xlsx", lambda: archive(**{"xl/workbook.xml": "<a/>"}), "an Excel workbook"),
]


@pytest.mark.parametrize(
    ("name", "make", "cause"), UNREADABLE + PAST_LIMITS, ids=[c[0] for c in UNREADABLE + PAST_LIMITS]
)
def test_a_bad_file_is_refused_with_its_name_and_cause_and_the_next_goes_through(collection, name, make, cause):
    def upload(name, data):
        return collection.http.post(f"{collection.path}/documents", files={"file": (name, data)})

    detail = problem(upload(name, make()), 413 if (name, make, cause) in PAST_LIMITS else 422)
    assert detail.startswith(f"'{name}' ")
    assert cause in detail
    assert collection.get("/documents")["documents"] == []
    assert ok(upload("good.pdf", pdf(PAGE)))["sentence_count"] == 1


def test_a_given_sentence_may_be_long_but_not_endless(collection):
    sentences = ["Short.", "a" * (refusal.MAX_SENTENCE_CHARACTERS + 1)]
    assert "in sentence 1" in problem(collection.post("/documents", name="long", sentences=sentences), 413)


@pytest.fixture(scope="module")
def isolation():
    with closing(Isolation()) as isolation:
        yield isolation


@settings(max_examples=60)
@given(st.sampled_from([pdf(PAGE, PAGE), word_file("The lock is shut.")]), st.data())
def test_a_damaged_file_is_read_or_refused_by_name(isolation, file, data):
    start = data.draw(st.integers(0, len(file)))
    damaged = file[:start] + data.draw(st.binary(max_size=8)) + file[start + data.draw(st.integers(0, 40)) :]
    try:
        outcome = isolation.read(Source(name="damaged", file=damaged)).sentences.starts
    except InvalidError as error:
        outcome = str(error).startswith("'damaged' ")
    assert outcome


SLOW = Source(name="slow.md", file=b"A *b* [c](d) `e` f.\n\n" * 100_000)


def test_a_reader_that_takes_too_long_is_ended():
    with (
        closing(Isolation(seconds=1)) as isolation,
        pytest.raises(TooLargeError, match=r"'slow\.md' takes over 1 seconds"),
    ):
        isolation.read(SLOW)


def test_a_reader_that_takes_too_much_memory_is_ended():
    with closing(Isolation(memory=100 * 2**20)) as isolation:
        with pytest.raises(TooLargeError, match=r"'wide\.txt' takes over 100 MB"):
            isolation.read(Source(name="wide.txt", file="😀".encode() + b"a" * 20_000_000))
        assert isolation.read(GOOD).text == GOOD.text


def test_a_crash_costs_only_the_file_that_was_being_read():
    others = set(psutil.Process().children())
    with closing(Isolation()) as isolation, ThreadPoolExecutor() as threads:
        reading = threads.submit(isolation.read, SLOW)
        (child,) = eventually(
            lambda: [c for c in set(psutil.Process().children()) - others if "likewise_ingest.child" in c.cmdline()]
        )
        os.kill(child.pid, signal.SIGSEGV)
        with pytest.raises(InvalidError, match=r"'slow\.md' made its reader crash"):
            reading.result()
        assert isolation.read(GOOD).text == GOOD.text

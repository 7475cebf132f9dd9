"""Rows and standard input on the command line."""

import io
import json
import os
import sys
from functools import partial

import openpyxl
import pytest

from harness.support import KEY, SAMPLES
from likewise_cli.disk import contents

REVIEWS = (
    "id,stars,review\n"
    "10,1,The parcel came two weeks late. The colour is nice.\n"
    "9,2,The handle is loose. Delivery took a whole month.\n"
    "007,2,The lid is red. The parcel came a week late.\n"
)


@pytest.fixture
def run(command, url, monkeypatch, tmp_path):
    monkeypatch.setenv("LIKEWISE_API_KEY", KEY)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/reviews.csv").write_text(REVIEWS)

    def run(*arguments, piped=b""):
        contents._standard_input.cache_clear()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        return command(*arguments, "--server", url)

    return run


def test_standard_input_is_text_a_file_or_rows(run):
    summarize = partial(run, "summarize", "-", "--max-sentences", 1)
    assert summarize(piped=b"Hello, all. It rains.").stdout.startswith("stdin\n  - ")
    assert "(p. 1)" in run("summarize", "-", piped=(SAMPLES / "contracts/Alder supply.pdf").read_bytes()).stdout
    summaries = json.loads(summarize("--format", "json", piped=REVIEWS.encode()).stdout)
    assert [(one["documents"], one["metadata"]["id"]) for one in summaries] == [
        ([f"stdin/{n}"], n) for n in ("10", "9", "007")
    ]
    assert [one["sentences"][0]["document"] for one in summaries] == ["stdin/10", "stdin/9", "stdin/007"]
    assert "stdin/1\n  - It rains." in summarize("--text-column", "NOTE", piped=b"note\nIt rains.").stdout
    assert "'stdin' is empty" in summarize().stderr


def test_rows_in_another_pipe_need_their_column_named(run):
    def summarize(*options):
        reading, writing = os.pipe()
        os.write(writing, REVIEWS.encode())
        os.close(writing)
        with os.fdopen(reading):
            return run("summarize", f"/dev/fd/{reading}", *options)

    assert "holds rows. Pipe it to -, or give --text-column" in summarize().stderr
    assert "(id: 007; stars: 2)" in summarize("--text-column", "review").stdout


def test_a_bad_row_is_named_and_the_others_go_through(run, tmp_path):
    (tmp_path / "in/reviews.csv").write_text(REVIEWS + "11,5,\n")
    done = run("summarize", "in/reviews.csv", "--together", "--max-sentences", 6, "--format", "csv")
    assert done.returncode == 1
    assert "'reviews.csv', row 5: It has no text in the column 'review'." in done.stderr
    assert done.stdout.splitlines()[0].endswith('"id","stars"')
    assert done.stdout.splitlines()[-1].endswith('"007","2"')


def test_the_text_column_is_asked_for(run):
    done = run("summarize", "in", "--text-column", "body")
    assert done.returncode == 1
    assert "'id', 'stars', 'review'. Name the one with the text: --text-column" in done.stderr
    assert "are for CSV" in run("summarize", SAMPLES / "towns", "--text-column", "body").stderr


def test_rows_teach_and_make_a_table_in_their_own_folder(run, tmp_path):
    (tmp_path / "Delivery").mkdir()
    (tmp_path / "Delivery/10.txt").write_text("The parcel came two weeks late.")
    (tmp_path / "in/prices.csv").write_text("sku,price\nA1,5\n")
    assert run("teach", "in", "--examples", "Delivery", "-o", "delivery.json").returncode == 0
    for output in ("first.xlsx", "second.csv", "first.xlsx"):  # an earlier table is no file of rows
        done = run("table", "in", "--intent", "delivery.json", "-o", f"in/{output}")
        assert done.returncode == 0
        assert "prices.csv is left out" in done.stderr
    header, prices, *rows = openpyxl.load_workbook(tmp_path / "in/first.xlsx").worksheets[0].values
    assert header == ("Document", "Delivery", "id", "stars", "Notes")
    assert "no column of prose" in prices[-1]
    assert [(row[0], row[2]) for row in rows] == [(f"reviews.csv/{id_}", id_) for id_ in ("10", "9", "007")]
    assert "The parcel came a week late." in rows[2][1]
    assert run("table", "in", "--query", "Late?", "-o", "in/reviews.csv").returncode == 1
    assert (tmp_path / "in/reviews.csv").read_text() == REVIEWS


@pytest.mark.parametrize("format_", ["csv", "text"])
def test_rows_that_need_no_model_are_not_kept_and_come_out_the_same(command, tmp_path, format_):
    lines = [f"{n},{n % 5},Parcel {n} came {n % 9} weeks late. The colour is nice. It is loose." for n in range(300)]
    (file := tmp_path / "reviews.csv").write_text("\n".join(["id,stars,review", *lines, "300,1,"]))
    run = partial(command, "summarize", file, "--max-words", 9, "--format", format_, "--data-dir")
    unkept, kept = run(tmp_path / "unkept"), run(tmp_path / "kept", "--method", "auto")
    assert (unkept.stdout, unkept.returncode) == (kept.stdout, 1)
    assert "reviews.csv/299" in unkept.stdout
    assert "row 302" in unkept.stderr
    assert "are kept" not in unkept.stderr
    stored = {own: b"".join(one.read_bytes() for one in (tmp_path / own).iterdir()) for own in ("kept", "unkept")}
    assert (b"Parcel 299" in stored["kept"], b"Parcel 299" in stored["unkept"]) == (True, False)

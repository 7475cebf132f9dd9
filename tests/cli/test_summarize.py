import csv
import json
import shutil

import pytest

from harness.files import column, pdf, word_file
from harness.support import SAMPLES, likewise, texts
from likewise_cli.files import find_job
from likewise_cli.uploading import read_examples, upload
from likewise_common.errors import InvalidError

TOWNS, VISITING = SAMPLES / "towns", SAMPLES / "visiting"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def first_run(cache):
    return likewise("summarize", TOWNS, "--examples", VISITING, "--format", "json", "--data-dir", cache)


@pytest.fixture
def no_model(tmp_path):
    return {"HF_HUB_CACHE": str(tmp_path / "no-models"), "HF_HUB_OFFLINE": "1"}


def test_every_other_document_is_summarized_with_progress_on_standard_error(first_run):
    summaries = json.loads(first_run.stdout)
    names = [name for summary in summaries for name in summary["documents"]]
    assert names == ["coldharrow.txt", "dunwillow.txt", "eskerby.txt", "fallowgate.txt"]
    assert all("Museum" in " ".join(texts(summary)).title() for summary in summaries)
    assert [line.split()[0] for line in first_run.stderr.splitlines()] == ["Reading", "Analyzing", "Summarizing"]
    assert first_run.returncode == 0


def test_a_second_run_needs_no_model_and_prints_the_same(first_run, cache, no_model):
    shutil.rmtree(cache / "summaries")
    for _ in ("solved again", "from the cache"):
        run = likewise("summarize", TOWNS, "--examples", VISITING, "--format", "json", "--data-dir", cache, **no_model)
        assert run.stdout == first_run.stdout


def test_untidy_examples_and_bad_files_do_not_change_the_rest(first_run, cache, tmp_path):
    folder = shutil.copytree(TOWNS, tmp_path / "towns")
    examples = shutil.copytree(VISITING, folder / "examples")
    pasted = (VISITING / "ashmere.txt").read_text().replace("\n", " ").replace(", ", ",\r\n")
    (examples / "ashmere.txt").unlink()
    (examples / "Ashmere.md").write_text(f"Not in it.\r\nthe town\r\n{pasted}", "utf-16", newline="")
    (folder / "[red]empty.txt").touch()
    (folder / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    (folder / "photo.png").touch()
    (folder / "scan.pdf").write_bytes(b"%PDF-1.4")
    run = likewise("summarize", folder, "--examples", examples, "--data-dir", cache)
    for named in (
        "line 1: 'Not in it.' matches no sentence",
        "line 2: 'the town' matches 2 places",
        "'[red]empty.txt' is empty",
        "'photo.txt' holds binary data",
        "'scan.pdf' is cut short",
        "photo.png is left out",
    ):
        assert named in run.stderr
    listed = [line[4:] for line in run.stdout.splitlines() if line.startswith("  - ")]
    assert listed == [text for summary in json.loads(first_run.stdout) for text in texts(summary)]
    assert "MAXIMIZE SUM(P.merit)" in run.stdout
    assert run.returncode == 1


def test_one_summary_of_all_by_an_edited_query_names_its_sources(cache, tmp_path):
    query = tmp_path / "query.paql"
    query.write_text(
        "SELECT PACKAGE(*) AS P FROM sentences S WHERE S.position = 0 AND document_name > 'f' MAXIMIZE SUM(P.words)"
    )
    run = likewise("summarize", TOWNS, "--together", "--paql", query, "--max-sentences", 1, "--data-dir", cache)
    assert run.stdout.splitlines()[:2] == [
        "6 documents",
        "  - Fallowgate is a town of 58,000 people where the Midland Canal meets the River Teal. "
        "[fallowgate.txt § Fallowgate (a fictional town)]",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no file or folder nowhere"),
        ([TOWNS, "--examples", "nowhere"], "no folder nowhere"),
        ([TOWNS / "eskerby.txt", "--examples", VISITING], "is named like none of the documents"),
        ([TOWNS, "--method", "best"], "no method 'best'"),
        ([TOWNS, "--max-words", 0], "--max-words"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, cache):
    run = likewise("summarize", *arguments, "--data-dir", cache)
    assert run.returncode != 0
    (line,) = run.stderr.splitlines()
    assert cause in line


def test_a_model_that_cannot_be_downloaded_gets_one_line(tmp_path, no_model):
    run = likewise("summarize", TOWNS, "--data-dir", tmp_path, **no_model)
    assert (run.returncode, run.stdout) == (1, "")
    (line,) = [line for line in run.stderr.splitlines() if line and not line.startswith("Reading")]
    assert "could not be downloaded" in line
    assert "HF_HOME" in line


def test_a_folder_of_every_format_is_summarized_by_a_query(cache, tmp_path):
    sentences = ["The school is old.", "Winters bring snow and frost.", "Trains stop hourly."]
    files = {
        "a.pdf": pdf([(50, 60, "Town", 16), *column(sentences)]),
        "deeper/b.docx": word_file(*sentences),
        "deeper/~$b.docx": b"\5lock",
        "c.md": "\n".join(["# Town", *sentences]).encode(),
        "d.html": "<p>".join(["<h1>Town</h1>", *sentences]).encode(),
        "d_files/advert.html": b"<p>Buy snow boots.",
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    run = likewise(
        "summarize", tmp_path, "--query", "cold weather", "--max-sentences", 1, "--format", "csv", "--data-dir", cache
    )
    rows = [(row["document"], row["section"], row["text"]) for row in csv.DictReader(run.stdout.splitlines())]
    sections = {"a.pdf": "Town", "c.md": "Town", "d.html": "Town", "deeper/b.docx": ""}
    assert rows == [(name, section, sentences[1]) for name, section in sections.items()]
    assert run.returncode == 0


def test_a_blank_example_says_that_its_document_has_nothing(http, tmp_path):
    examples = shutil.copytree(VISITING, tmp_path / "examples")
    (examples / "eskerby.txt").write_bytes(b"\xef\xbb\xbf\r\n")
    job = find_job([TOWNS], examples, None)
    collection, ids = upload(http, job)
    assert read_examples(collection, job.examples, ids)[-1] == {"document": ids["eskerby.txt"], "sentences": []}
    (examples / "eskerby.txt").write_bytes(b"")
    with pytest.raises(InvalidError, match="No example selects a sentence"):
        read_examples(collection, {"eskerby.txt": examples / "eskerby.txt"}, ids)

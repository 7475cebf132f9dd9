"""`likewise table` and `likewise teach`, on the sample contracts."""

import json
import shutil

import docx
import openpyxl
import pytest
from docx.enum.text import WD_COLOR_INDEX

from harness.support import KEY, SAMPLES
from likewise import Client
from likewise_cli.workflows.collection import Collection
from likewise_cli.workflows.inputs import find_inputs
from likewise_common.errors import InvalidError

CONTRACTS, CLAUSES = SAMPLES / "contracts", SAMPLES / "clauses"
COLUMNS = ["Assignment", "Governing law", "Liability cap", "Termination for convenience"]
FERRY = "The ferry leaves at nine.\n\nTickets cost four pounds.\n\nDogs travel free.\n\nThe café opens at ten."


@pytest.fixture
def run(command, url, monkeypatch):
    monkeypatch.setenv("LIKEWISE_API_KEY", KEY)
    return lambda *arguments: command(*arguments, "--server", url)


@pytest.fixture
def cells(run, tmp_path):
    """A table's cells, by document and column."""

    def made(*arguments):
        done = run("table", *arguments, "-o", tmp_path / "table.json")
        assert done.returncode == 0, done.stderr
        rows = json.loads((tmp_path / "table.json").read_bytes())["rows"]
        return {
            row["document"]: {own["column"]: own | {"changed_at": None, "check_order": None} for own in row["cells"]}
            for row in rows
        }

    return made


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def quotes(cell):
    return [quote["text"] for quote in cell["quotes"]]


def marked_ferry(path, colours=None, comments=None):
    document = docx.Document()
    for number, text in enumerate(FERRY.split("\n\n")):
        words = document.add_paragraph().add_run(text)
        words.font.highlight_color = (colours or {}).get(number)
        if number in (comments or {}):
            document.add_comment(words, comments[number])
    path.parent.mkdir(parents=True, exist_ok=True)
    document.save(path)


def test_one_command_gives_the_workbook_of_the_sample_contracts(run, tmp_path):
    done = run("table", CONTRACTS, "--examples", CLAUSES, "-o", tmp_path / "review.xlsx")
    assert done.returncode == 0, done.stderr
    header, *rows = openpyxl.load_workbook(tmp_path / "review.xlsx").worksheets[0].values
    assert list(header) == ["Document", *COLUMNS]
    found = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    assert list(found) == sorted(file.name for file in CONTRACTS.iterdir())
    assert found["Alder supply.pdf"]["Governing law"].startswith("Your example:\n")
    assert found["Garrow lease.pdf"]["Governing law"].endswith("the State of Texas. (§ 7.3, p. 2)")
    assert found["Garrow lease.pdf"]["Liability cap"].startswith(("Not found", "Unsure"))


def test_what_was_taught_gives_the_same_table_without_its_examples(run, cells, url, tmp_path):
    done = run("teach", CONTRACTS, "--examples", CLAUSES, "-o", tmp_path / "clauses.json")
    assert "holds the full text" in done.stderr
    (other := tmp_path / "other").mkdir()
    for name in ("Alder supply.pdf", "Fenwold consulting.docx"):
        shutil.copy(CONTRACTS / name, other)
    with Client(url, KEY) as client:
        before = list(client.list_saved_intents())
        taught, saved = cells(CONTRACTS, "--examples", CLAUSES), cells(other, "--intent", tmp_path / "clauses.json")
        assert list(client.list_saved_intents()) == before  # the server keeps no copy of the examples' text
    assert saved == {name: taught[name] for name in ("Alder supply.pdf", "Fenwold consulting.docx")}
    assert "likewise table" in run("summarize", other, "--intent", tmp_path / "clauses.json").stderr


def test_summarize_takes_a_taught_intent(run, tmp_path):
    run("teach", CONTRACTS, "--examples", CLAUSES / "Governing law", "--name", "Law", "-o", tmp_path / "law.json")
    assert json.loads((tmp_path / "law.json").read_bytes())["name"] == "Law"
    assert "Texas" in run("summarize", CONTRACTS / "Garrow lease.pdf", "--intent", tmp_path / "law.json").stdout


def test_every_file_is_a_row_and_one_that_cannot_be_read_has_its_cause(run, tmp_path):
    files = {"a/x.txt": FERRY, "b/x.txt": "Tickets cost a pound.", "bad.pdf": "Not Found", "old.xyz": "?"}
    folder = write(tmp_path, files)
    for _ in range(2):  # the table itself must not become a row
        done = run("table", folder, "--query", "Ticket price", "--query", "Dogs", "-o", folder / "t.json")
        written = json.loads((folder / "t.json").read_bytes())
        assert (done.returncode, written["columns"]) == (1, ["Ticket price", "Dogs"])
        errors = {row["document"]: row["error"] for row in written["rows"]}
        assert "not a PDF" in errors.pop("bad.pdf")
        assert errors == {"a/x.txt": None, "b/x.txt": None, "old.xyz": "Likewise reads no .xyz files."}
    assert "    - Tickets cost a pound.\n" in run("table", folder / "b", "--query", "Ticket price").stdout


def test_one_marked_up_document_teaches_a_column_for_each_comment_or_colour(cells, tmp_path):
    marked_ferry(tmp_path / "documents/ferry.docx")
    colours = {0: WD_COLOR_INDEX.YELLOW, 1: WD_COLOR_INDEX.BRIGHT_GREEN, 2: WD_COLOR_INDEX.BRIGHT_GREEN}
    marked_ferry(tmp_path / "marked/ferry.docx", colours, {1: "Fares"})
    for documents in ("documents", "marked"):
        write(tmp_path / documents, {"unmarked.txt": FERRY.replace("nine", "six")})
        row = cells(tmp_path / documents, "--examples", tmp_path / "marked")["ferry.docx"]
        assert {column: quotes(cell) for column, cell in row.items() if cell["example"]} == {
            "Fares": ["Tickets cost four pounds. Dogs travel free."],
            "Yellow": ["The ferry leaves at nine."],
        }


def test_highlighted_files_handed_back_select_exactly_what_was_highlighted(run, cells, tmp_path):
    first = cells(CONTRACTS, "--examples", CLAUSES, "--highlight", tmp_path / "marked")
    assert sorted(file.name for file in (tmp_path / "marked").iterdir()) == list(first)
    again = cells(CONTRACTS, "--examples", tmp_path / "marked")
    for name, row in first.items():
        assert list(again[name]) == COLUMNS
        own = {column: cell["quotes"] for column, cell in again[name].items() if cell["example"]}
        assert own == {
            column: sorted(cell["quotes"], key=lambda quote: quote["sentences"])
            for column, cell in row.items()
            if cell["quotes"]
        }
    for folder in (CONTRACTS, tmp_path / "marked"):
        refused = run("table", CONTRACTS, "--examples", tmp_path / "marked", "--highlight", folder)
        assert "a folder of its own" in refused.stderr


def test_a_text_file_comes_back_as_a_page_that_is_an_example_too(cells, tmp_path):
    write(tmp_path, {"in/a/x.txt": FERRY, "in/b/x.txt": FERRY, "ex/Fares/a/x.txt": "Tickets cost four pounds."})
    cells(tmp_path / "in", "--examples", tmp_path / "ex", "--highlight", tmp_path / "marked")
    assert "<mark" in (tmp_path / "marked/b/x.txt.html").read_text(encoding="utf-8")
    again = cells(tmp_path / "in", "--examples", tmp_path / "marked")["b/x.txt"]["Fares"]
    assert (again["example"], quotes(again)) == (True, ["Tickets cost four pounds."])


def test_a_whole_document_without_highlights_is_named_as_a_mistake(run, tmp_path):
    shutil.copy(CONTRACTS / "Alder supply.pdf", tmp_path)
    for name in ("table", "summarize"):
        done = run(name, CONTRACTS, "--examples", tmp_path)
        assert (done.returncode, done.stdout) == (1, "")
        assert "Alder supply.pdf is the whole document, with nothing highlighted" in done.stderr


def test_a_later_run_reads_only_what_changed(cells, tmp_path, monkeypatch):
    write(tmp_path, {"in/a.txt": FERRY, "in/b.txt": FERRY.replace("nine", "six")})
    write(tmp_path, {"ex/Times/a.txt": "The ferry leaves at nine.", "ex/Fares/a.txt": "Tickets cost four pounds."})
    read, add = [], Collection.send
    monkeypatch.setattr(Collection, "send", lambda own, name, **more: read.append(name) or add(own, name, **more))

    def work(changes):
        read.clear()
        return cells(write(tmp_path, changes) / "in", "--examples", tmp_path / "ex"), sorted(read)

    first, names = work({})
    assert names == ["a.txt", "b.txt"]
    assert work({}) == (first, [])
    assert work({"in/c.txt": FERRY.replace("nine", "two")})[1] == ["c.txt"]
    assert work({"ex/Times/b.txt": "The ferry leaves at six."})[1] == []
    last, names = work({"in/c.txt": FERRY.replace("four", "five")})
    assert (names, quotes(last["c.txt"]["Fares"])) == (["c.txt"], ["Tickets cost five pounds."])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["table", CONTRACTS], "needs a column"),
        (["table", CONTRACTS, "--query", "Law", "-o", "review.xls"], "must end in"),
        (["table", CONTRACTS, "--query", "Law", "-o", "nowhere/review.xlsx"], "no folder nowhere"),
        (["table", CONTRACTS, "--query", "Law", "-o", CONTRACTS / "deal.md"], "among the documents"),
        (["teach", CONTRACTS, "--examples", CLAUSES, "-o", "nowhere/review.xlsx"], "must end in .json"),
        (["table", CONTRACTS, "--intent", SAMPLES / "README.md"], "is not JSON"),
        (["summarize", CONTRACTS, "--query", "Law", "--query", "Cap"], "--query is given 2 times"),
        (["summarize", CONTRACTS, "--examples", CLAUSES, "--examples", CLAUSES], "use `likewise table`"),
        (["summarize", CONTRACTS, "--examples", CLAUSES], "For a column from each, use `likewise table`"),
    ],
)
def test_a_mistake_is_named_before_any_work(command, arguments, cause):
    done = command(*arguments)
    assert done.returncode
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("example", "hint"),
    [("Alder suply.txt", "The nearest is 'Alder supply.pdf'"), ("Lease.txt", "'Lease.docx' and 'Lease.pdf'")],
)
def test_a_misnamed_example_is_told_which_documents_it_may_mean(tmp_path, example, hint):
    for name in ("in/Alder supply.pdf", "in/Lease.docx", "in/Lease.pdf", f"examples/{example}"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(InvalidError, match=hint):
        find_inputs([tmp_path / "in"], [tmp_path / "examples"], {}, None)


def test_columns_stand_in_the_order_of_their_options_and_numbered_folders_in_counting_order(cells, tmp_path):
    write(tmp_path, {"in/ferry.txt": FERRY, "ex/10 Dogs/ferry.txt": "Dogs travel free."})
    write(tmp_path, {"ex/2 Fares/ferry.txt": "Tickets cost four pounds."})
    made = cells(tmp_path / "in", "--query", "When?", "--examples", tmp_path / "ex", "--query", "Any café?")
    assert list(made["ferry.txt"]) == ["When?", "2 Fares", "10 Dogs", "Any café?"]

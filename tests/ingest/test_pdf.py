import io
import textwrap

import pypdfium2
import pytest
from fpdf import FPDF

from harness.files import column, outline, pdf

SENTENCES = [f"The keeper of lock number {n} opens the gates at dawn and shuts them at dusk." for n in range(6)]
LINES = textwrap.wrap(" ".join(SENTENCES), 36)


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(row_by_row):
    left, right = column(LINES[:7]), column(LINES[7:], x=300)
    body = sorted(left + right, key=lambda line: line[1]) if row_by_row else left + right
    assert outline(pdf([(150, 60, "The Locks of the Teal", 18), *body])) == ["# The Locks of the Teal", *SENTENCES]


def test_a_sentence_runs_past_running_heads_footnotes_and_page_numbers():
    def page(number):
        margins = [(50, 40, f"Canal Report, page {number + 7}"), (290, 800, str(number))]
        return [*margins, *column(LINES[5 * number - 5 : 5 * number])]

    note = (50, 170, "Dusk is an hour after sunset.", 7)
    found = outline(pdf([*page(1), note], page(2), page(3)))
    assert [part for part in found if part != note[2]] == SENTENCES
    assert note[2] in found


def test_figures_at_the_foot_of_each_page_are_no_running_foot():
    pages = [
        [*column([f"Invoice for barge {name}."]), (50, 700, f"Total due: {sum_}")]
        for name, sum_ in (("Ada", 120), ("Bea", 75))
    ]
    assert {"Total due: 120", "Total due: 75"} <= set(outline(pdf(*pages)))


def test_words_are_rejoined_and_keep_only_their_own_hyphens():
    lines = [
        "The well-known keeper does the main-",
        "tenance of the gates, as is well-",
        "known to every boater in the Anglo-",
        "Saxon part of the county.",
    ]
    assert outline(pdf(column(lines))) == [
        "The well-known keeper does the maintenance of the gates, as is well-known to every boater in the Anglo-Saxon "
        "part of the county."
    ]


def test_double_spacing_does_not_end_sentences():
    assert outline(pdf(column(LINES, step=24))) == SENTENCES


def test_a_table_is_read_by_rows_under_its_heading():
    rows = [("Lock", "Rise", "Built"), ("Upper Teal", "3.5", "1794"), ("Mill Lane", "2.1", "1801")]
    cells = [(50 + 150 * x, 120 + 12 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert outline(pdf([(50, 100, "Locks", 10, "B"), *cells])) == ["# Locks", *map(" | ".join, rows)]


def test_a_raised_number_is_dropped_as_a_note_and_kept_as_a_power():
    line = [
        (50, 100, "The basin is deep."),
        (158, 96, "4", 6),
        (168, 100, "It covers 2 km"),
        (252, 96, "2", 6),
        (256, 100, "."),
    ]
    assert outline(pdf(line)) == ["The basin is deep.", "It covers 2 km²."]


@pytest.mark.parametrize(
    ("mark", "entry"), [("[1, 2]", "[1] Olwen. Locks. 1998."), ("(Olwen et al., 1998)", "Olwen, Rhys and Tal. 1998.")]
)
def test_citations_go_only_with_a_list_of_references(mark, entry):
    body = column([f"Gates leak {mark}.", "This one (Paris, 1990) does not."])
    references = [(50, 200, "References", 14), (50, 220, entry)]
    assert outline(pdf(body + references)) == ["Gates leak.", "This one (Paris, 1990) does not."]
    assert mark in outline(pdf(body))[0]


def test_a_page_that_is_turned_reads_the_same_and_a_stamp_across_it_is_left_out():
    file = FPDF(unit="pt")
    file.add_page()
    file.set_font("Courier", size=10)
    with file.rotation(90, 300, 300):
        for x, y, line in column(LINES):
            file.text(x, y, line)
    with file.rotation(45, 300, 300):
        file.text(200, 300, "DRAFT COPY")
    assert outline(bytes(file.output())) == SENTENCES


def test_text_beyond_the_edge_of_a_page_is_left_out():
    document = pypdfium2.PdfDocument(pdf(column(LINES) + column(["Hidden."], x=450)))
    document[0].set_cropbox(0, 0, 400, 842)
    document.save(cropped := io.BytesIO())
    assert outline(cropped.getvalue()) == SENTENCES


def test_a_document_that_breaks_no_words_keeps_a_hyphen_at_a_lines_end():
    lines = [*LINES * 3, "Boats use the canal for its well-", "developed wharves."]
    assert outline(pdf(column(lines)))[-1] == "Boats use the canal for its well-developed wharves."


def test_a_loosely_justified_line_is_no_row_of_a_table():
    words, x = [], 50
    for word in ["opened", "on", "10", "June", "1794", "by"]:
        words.append((x, 112, word))
        x += 6 * len(word) + 14
    page = [(50, 100, "The lock at the end of the cut was"), *words, (50, 124, "the mayor.")]
    assert outline(pdf(page)) == ["The lock at the end of the cut was opened on 10 June 1794 by the mayor."]


def test_a_compound_of_short_words_keeps_all_its_hyphens():
    lines = ["The state of the gates is not state-", "of-the-art in any way."]
    assert outline(pdf(column(lines))) == ["The state of the gates is not state-of-the-art in any way."]

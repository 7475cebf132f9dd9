import pytest

from harness.files import archive, column, outline, pdf
from likewise_common.errors import InvalidError, TooLargeError
from likewise_ingest.formats.catalog import read_file

SCHEMAS = "http://schemas.openxmlformats.org"
NAMESPACES = f"""xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:m="{SCHEMAS}/officeDocument/2006/math"
    xmlns:r="{SCHEMAS}/officeDocument/2006/relationships" """
SAVED_BREAK = "<w:r><w:lastRenderedPageBreak/></w:r>"
FORCED_BREAK = '<w:r><w:br w:type="page"/></w:r>'


def links(**targets):
    entries = (f'<Link Id="{kind}" Type="types/{kind}" Target="{target}"/>' for kind, target in targets.items())
    return f"<Links>{''.join(entries)}</Links>"


def members(body, chunk=None, **parts):
    """`chunk` is the name and bytes of an embedded file, and the others are what the parts of those kinds hold."""
    found = {f"word/{kind}.xml": f"<w:{kind} {NAMESPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()}
    targets = {kind: f"{kind}.xml" for kind in parts}
    if chunk:
        targets["aFChunk"], found[f"word/{chunk[0]}"] = chunk
    return found | {
        "_rels/.rels": links(officeDocument="/word/document.xml"),
        "word/_rels/document.xml.rels": links(**targets),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
    }


def word(body, **parts):
    return archive(**members(body, **parts))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(*runs, properties=""):
    content = "".join(piece if piece.startswith("<") else run(piece) for piece in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def style(name, xml):
    return f'<w:style w:styleId="{name}"><w:name w:val="{name}"/>{xml}</w:style>'


def field(instruction, *result, form=""):
    def step(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    opening = step("begin", form and f"<w:ffData>{form}</w:ffData>")
    code = instruction if instruction.startswith("<") else f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return opening + code + "".join([step("separate"), *result] if result else []) + step("end")


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def texts(file):
    return [" ".join(paragraph.text.split()) for paragraph in read_file("a.docx", file).paragraphs]


UP = '<w:vertAlign w:val="superscript"/>'
STYLES = (
    style("Aside", "<w:rPr><w:vanish/></w:rPr>")
    + style("Remark", '<w:basedOn w:val="Aside"/>')
    + style("Old", "<w:rPr><w:dstrike/></w:rPr>")
    + style("Power", f"<w:rPr>{UP}</w:rPr>")
    + style("Loop", '<w:basedOn w:val="Loop"/>')
)
PROMPT = "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
HALF = f"<m:f><m:num>{math(1)}</m:num><m:den>{math(2)}</m:den></m:f>"
POWER = f"<m:sSup><m:e><m:d><m:e>{math('a+b')}</m:e></m:d></m:e><m:sup>{math(2)}</m:sup></m:sSup>"
CHOICES = '<w:ddList><w:default w:val="1"/><w:listEntry w:val="yes"/><w:listEntry w:val="no"/></w:ddList>'


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (["50 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g"], "50 μg"),
        (["50 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g"], "50 μg"),
        (["at ", field(r'SYMBOL 177 \f "Symbol" \s 12'), "2"], "at ±2"),
        (['<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', " agreed"], "☑ agreed"),
        (["10", run("-", UP), run("6", '<w:rStyle w:val="Power"/>'), " m"], "10⁻⁶ m"),
        (["10", run("6", '<w:position w:val="6"/>'), run(" m", '<w:position w:val="1"/>')], "10⁶ m"),
        (["the 2", run("nd", UP), " CO", run("2", '<w:vertAlign w:val="subscript"/>')], "the 2nd CO₂"),
        (["Seen", run(" unseen", '<w:rStyle w:val="Remark"/>'), run(".", '<w:rStyle w:val="Loop"/>')], "Seen."),
        ([run("Seen.", '<w:rStyle w:val="Aside"/><w:vanish w:val="0"/>')], "Seen."),
        (["within", run(" sixty ", '<w:rStyle w:val="Old"/>'), "thirty"], "within thirty"),
        (["in May ", run("or June", "<w:strike/>"), run(".", '<w:strike w:val="false"/>')], "in May."),
        (["is ", f"<m:oMath>{math(2)}{HALF}{math('=')}{POWER}</m:oMath>", "."], "is 2 1/2=(a+b)²."),
        (["Answer: ", field("FORMDROPDOWN", form=CHOICES)], "Answer: no"),
        ([field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"), " paid"], "☒ paid"),
        (["Dear ", field(field("REF title", run("hidden")), run("Ann"))], "Dear Ann"),
        (["Name: ", PROMPT.format(run("Click here"))], "Name:"),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(runs, expected):
    assert texts(word(p(*runs), styles=STYLES)) == [expected]


def test_a_paragraph_goes_on_past_a_deleted_mark_and_a_hidden_one_is_gone():
    body = p("It shall not ", properties="<w:rPr><w:del/></w:rPr>") + p("Sublet.")
    body += p("Ask Jo.", properties='<w:pStyle w:val="Aside"/>') + PROMPT.format(p("Click here")) + p("End.")
    assert texts(word(body, styles=STYLES)) == ["It shall not Sublet.", "End."]


def test_every_value_of_a_table_stays_in_its_column():
    rows = [
        row(p("Part"), p("In"), p("Out")),
        row(p("Valves"), PROMPT.format(p("Click here")), p("14")),
        row('<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + p("Total"), p("18")),
        row(p(), p(), p("9")),
        "<w:tr><w:trPr><w:del/></w:trPr><w:tc>" + p("Gone") + "</w:tc></w:tr>",
    ]
    assert texts(word(f"<w:tbl>{''.join(rows)}</w:tbl>")) == [
        "Part | In | Out",
        "Valves | | 14",
        "Total | | 18",
        "| | 9",
    ]


def level(depth, kind, template, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{template}"/>'
    return f'<w:lvl w:ilvl="{depth}">{settings}{more}</w:lvl>'


def item(depth, list_id=1, more=""):
    return p("X.", properties=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>{more}')


def test_clauses_have_the_numbers_that_word_shows():
    numbering = f"""<w:abstractNum w:abstractNumId="7">{level(0, "upperRoman", "Article %1")}
        {level(1, "decimalZero", "%1.%2", '<w:isLgl/><w:pStyle w:val="Clause"/>')}{level(2, "lowerLetter", "(%3)")}
        {level(3, "bullet", "o")}{level(4, "ordinalText", "%5:")}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="7"/>
            <w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>"""
    styles = style("Clause", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>')
    styled = '<w:pStyle w:val="Clause"/>'
    deleted = item(1, more="<w:rPr><w:del/></w:rPr>").replace("X.", "")
    body = [item(0), item(1), item(2), item(2), deleted, p("X.", properties=styled), item(2), item(3), item(4)]
    body += [item(0, 0, styled), item(0), item(1), item(0, 2), item(0, 2)]
    numbers = [
        text.removesuffix("X.").strip() for text in texts(word("".join(body), numbering=numbering, styles=styles))
    ]
    assert numbers == [
        *("Article I", "1.01", "(a)", "(b)", "1.02", "(a)", "", "First:"),
        *("", "Article II", "2.01", "Article IX", "Article X"),
    ]


def places(body):
    paragraphs = read_file("a.docx", word(body)).paragraphs
    return [(found.text[a.offset :][:3], a.page, a.position) for found in paragraphs for a in found.anchors]


def test_text_is_on_the_page_where_word_last_showed_it():
    table = f"<w:tbl>{row(p(SAVED_BREAK, 'six'), p(SAVED_BREAK, 'sev'))}</w:tbl>"
    body = p("one ", SAVED_BREAK, "two") + p(FORCED_BREAK) + p(SAVED_BREAK, "thr", FORCED_BREAK)
    body += p("fou", properties="<w:sectPr/>") + p("fiv") + table + p("eig")
    assert places(body) == [
        *[("one", 1, 0), ("two", 2, 0), ("thr", 3, 2), ("fou", 4, 3), ("fiv", 5, 4)],
        *[("six", 6, 5), ("sev", 6, 6), ("eig", 6, 7)],
    ]


def test_a_file_that_word_never_laid_out_has_no_pages():
    assert places(p("one", FORCED_BREAK) + p("two")) == [("one", None, 0), ("two", None, 1)]


def test_bold_words_that_open_a_clause_are_marked():
    [clause] = read_file("a.docx", word(p("3. ", run("Governing Law.", "<w:b/>"), " Ohio law governs."))).paragraphs
    assert clause.text[: clause.heading_end] == "3. Governing Law."


CHUNK = '<w:altChunk r:id="aFChunk"/>'


@pytest.mark.parametrize(
    "chunk",
    [
        ("a.html", "<p>It <s>rains</s> snows.</p>"),
        ("a.rtf", r"{\rtf1 It {\strike rains} snows.}"),
        ("a.dat", "<p>It snows.</p>"),
        ("a.txt", "It snows."),
        ("a.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>It snows.</p>"),
        ("a.docx", word(p("It snows."))),
    ],
    ids=lambda chunk: chunk[0],
)
def test_an_embedded_file_is_read_in_its_place(chunk):
    assert texts(word(p("Before.") + CHUNK + p("After."), chunk=chunk)) == ["Before.", "It snows.", "After."]


def test_files_inside_files_share_the_limits():
    file = word(p("Deep."))
    for _ in range(5):
        file = word(CHUNK, chunk=("a.docx", file))
    with pytest.raises(TooLargeError, match="nests files over 5 levels"):
        outline(file)


def test_what_cannot_be_read_is_named():
    equation = '<w:r><w:object><OLEObject ProgID="Equation.3"/></w:object></w:r>'
    unknown = '<w:r><w:sym w:font="Webdings" w:char="F021"/><w:drawing><pic/><pic/><chart/></w:drawing></w:r>'
    reading = read_file("a.docx", word(p("So ", equation, " holds", unknown) + CHUNK))
    assert reading.paragraphs[0].text == "So [equation] holds\ufffd"
    assert reading.warnings == [
        *("1 equation was not read.", "2 pictures were not read.", "1 chart was not read."),
        *("1 embedded part was not read.", "1 symbol was not read."),
    ]


def test_a_strict_file_reads_like_any_other():
    parts = members(p("10", run("6", UP)))
    usual, strict = f"{SCHEMAS}/wordprocessingml/2006/main", "http://purl.oclc.org/ooxml/wordprocessingml/main"
    assert texts(archive(**{name: xml.replace(usual, strict) for name, xml in parts.items()})) == ["10⁶"]


def test_an_entity_reaches_no_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The secret.")
    parts = members(p("See &leak; here."))
    parts["word/document.xml"] = f'<!DOCTYPE d [<!ENTITY leak SYSTEM "{secret.as_uri()}">]>{parts["word/document.xml"]}'
    with pytest.raises(InvalidError, match="damaged"):
        outline(archive(**parts))


def test_xml_that_nests_too_deep_is_refused():
    assert texts(word("<w:sdt>" * 240 + p("Deep.") + "</w:sdt>" * 240)) == ["Deep."]
    with pytest.raises(TooLargeError, match="nests elements over 256 levels"):
        outline(word("<w:sdt>" * 300 + "</w:sdt>" * 300))


def test_rows_of_dots_are_left_out_only_as_a_table_of_contents():
    contents = ["1. Rent .......... 2", "2. Notice . . . . . . 3"]
    prices = ["Rent .......... 950", "Deposit .......... 300", "The late fee is .......... euros"]
    prose = ["1. Rent", *(f"Clause {number} is void." for number in range(7)), *prices, "2. Notice", "Give it early."]
    for data in (word("".join(map(p, contents + prose))), pdf(column(contents + prose, step=30))):
        text = " ".join(outline(data))
        assert [line for line in contents + prices if line in text] == prices
    assert outline(pdf(column(prices[:2]))) == prices[:2]

import pytest

from harness.files import outline
from likewise_ingest.formats.catalog import read_file


def texts(markup, name="a.html"):
    return [" ".join(paragraph.text.split()) for paragraph in read_file(name, markup.encode()).paragraphs]


@pytest.mark.parametrize(
    ("sheet", "old"),
    [
        ("", "<del>forty</del>"),
        ("", "<strike><b>forty</b></strike>"),
        ("", '<span style="TEXT-DECORATION: red Line-Through">forty</span>'),
        ("", '<span class="text-sm line-through">forty</span>'),
        ("p .old, q { text-decoration-line: line-through }", '<i class="old">forty</i>'),
        ("@media screen { #a { text-decoration: line-through } } i { text-decoration: none }", '<i id="a">forty</i>'),
        ("i { text-decoration: line-through !important }", '<i style="text-decoration: none">forty</i>'),
        ("i:unknown, [data-old] { text-decoration: line-through }", "<i data-old>forty</i>"),
        (".gone { display: none }", '<i class="gone">forty</i>'),
        ("", "<i hidden>forty</i>"),
    ],
)
def test_struck_or_hidden_words_are_left_out_however_they_are_marked(sheet, old):
    assert texts(f"<style>{sheet}</style><p>The fee is {old} fifty euros.") == ["The fee is fifty euros."]


@pytest.mark.parametrize(
    "sheet",
    [
        "p { text-decoration: line-through } p.now { text-decoration: none }",
        "@media print { p { display: none } }",
        "p { display: none } @media (min-width: 600px) { p { display: block } }",
        "p:hover, p::before, p:after { text-decoration: line-through }",
        "/* p { text-decoration: line-through } */ body { display: none }",
        "p { display: none }</style><script></script><style>",
    ],
)
def test_a_rule_that_does_not_hold_takes_nothing_away(sheet):
    assert texts(f'<style>{sheet}</style><p class="now">It holds.') == ["It holds."]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("10<sup>&minus;<i>3</i></sup> and 2<sup>n+1</sup> of H<sub>2</sub>O", "10⁻³ and 2ⁿ⁺¹ of H₂O"),
        ('10<span style="vertical-align: super">6</span>', "10⁶"),
        ('10<font style="font-size: 70%; position: relative; top: -4px">6</font>', "10⁶"),
        ('50 <font face="Symbol">m</font>g', "50 μg"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><!-- over --><mn>2</mn></mfrac></math> cups", "2 1/2 cups"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>", "(a+1)/2"),
        ("<math><mroot><mn>27</mn><mn>3</mn></mroot></math>", "³√27"),
        ("<math><semantics><msub><mi>x</mi><mn>1</mn></msub><annotation>x_1</annotation></semantics></math>", "x₁"),
        ("<m:math><m:msup><m:mn>10</m:mn><m:mn>5</m:mn></m:msup></m:math>", "10⁵"),
    ],
)
def test_signs_exponents_and_equations_keep_their_meaning(markup, expected):
    assert texts(f"<p>{markup}</p>") == [expected]


def test_every_value_of_a_table_stays_in_its_column():
    rows = """<tr><td><th>Month<th>In<th>Out <tr><td><td rowspan=2><p>April<td>&nbsp;<td><p>385
        <tr><td><td>1<td>2 <tr><td><td colspan=2>Total<td>387 <tr><td><td>May<td><s>7</s><td>8<br>Paid late"""
    expected = ["Month | In | Out", "April | | 385", "| 1 | 2", "Total | | 387", "May | | 8", "Paid late"]
    assert texts(f"<table>{rows}</table>") == expected


def test_items_have_their_numbers():
    markup = (
        '<ol start="3"><li>Rent<ol type="a"><li><s>Weekly</s><li><p>Monthly</ol><li value="7">Term</ol><ul><li>Keys'
    )
    assert texts(markup) == ["3. Rent", "b. Monthly", "7. Term", "Keys"]


def test_markdown_follows_the_same_rules():
    text = "It is ~~ten~~ 10<sup>3</sup>.\n\n4. Pay\n\n| a | b | c |\n|-|-|-|\n| 1 | | 3 |\n"
    assert texts(text, "a.md") == ["It is 10³.", "4. Pay", "a | b | c", "1 | | 3"]


def test_an_empty_tag_of_xhtml_takes_in_nothing():
    assert texts('<?xml version="1.0"?><html><head><title/></head><p><s/>It holds.</p></html>') == ["It holds."]


@pytest.mark.parametrize(
    ("label", "encoding", "sentence"),
    [
        ("iso-8859-1", "cp1252", "The café’s door says “closed”."),
        ("us-ascii", "cp1252", "It costs €4."),
        ("iso-8859-9", "cp1254", "“Şimdi” değil."),
        ("gb2312", "gbk", "朱镕基访问了这座城市。"),
        ("koi8-r", "koi8-r", "Мост закрыт."),
        ("utf-16", "utf-8", "The café opens at seven."),
        ("windows-1252", "utf-8", "It’s 5 €."),
    ],
)
def test_a_charset_is_read_as_browsers_read_it(label, encoding, sentence):
    assert outline(f'<meta charset="{label}"><p>{sentence}</p>'.encode(encoding), "a.html") == [sentence]

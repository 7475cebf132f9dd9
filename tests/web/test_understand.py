"""Trying out PaQL: its bounds, and the ways back."""

import re

from playwright.sync_api import expect

from harness.browser import visit
from harness.support import ok
from tests.web.browsing import button, step

HEAD = "SELECT PACKAGE(*) AS P FROM sentences REPEAT 0 SUCH THAT"
OBJECTIVE = "MAXIMIZE SUM(P.merit);"


def test_a_bound_is_moved_only_where_it_is_a_whole_condition(page, url):
    page.goto(url)
    move = "async ([query, side]) => (await import('./web/lib/bounds.js')).withBound(query, 'topic_1', side, 0.5)"
    start = "SELECT PACKAGE(*) AS Q FROM sentences"
    for query, side, moved in [
        ("such that sum(Q.topic_1) between 1 and 2;", "upper", "such that sum(Q.topic_1) between 1 and 0.5;"),
        ("SUCH THAT SUM(Q.topic_1) >= 1e-1 -- a", "lower", "SUCH THAT SUM(Q.topic_1) >= 0.5 -- a"),
        ("SUCH THAT SUM(Q.topic_10) <= 2", "upper", "SUCH THAT SUM(Q.topic_10) <= 2\n  AND SUM(Q.topic_1) <= 0.5\n"),
        ("SUCH THAT SUM(topic_1) <= 2*3;", "upper", "SUCH THAT SUM(topic_1) <= 2*3\n  AND SUM(Q.topic_1) <= 0.5\n;"),
        ("-- AND SUM(Q.topic_1) >= 1\n;", "lower", "-- AND SUM(Q.topic_1) >= 1\nSUCH THAT SUM(Q.topic_1) >= 0.5\n;"),
        ("SUCH THAT SUM(topic_1) < 2", "upper", "SUCH THAT SUM(topic_1) < 0.5"),
        ("SUCH THAT 2 > SUM(topic_1)", "upper", "SUCH THAT 0.5 > SUM(topic_1)"),
        ("SUCH THAT SUM(topic_1) = 2", "lower", "SUCH THAT SUM(topic_1) BETWEEN 0.5 AND 2"),
        ("SUCH THAT (a OR b) AND (c AND SUM(topic_1)>1)", "lower", "SUCH THAT (a OR b) AND (c AND SUM(topic_1)>0.5)"),
        ("SUCH THAT NOT SUM(topic_1) > 1", "lower", "SUCH THAT NOT SUM(topic_1) > 1\n  AND SUM(Q.topic_1) >= 0.5\n"),
        ("SUCH THAT a OR b -- c\n;", "lower", "SUCH THAT (a OR b) -- c\n  AND SUM(Q.topic_1) >= 0.5\n;"),
        ("WHERE a OR b", "lower", "WHERE a OR b\nSUCH THAT SUM(Q.topic_1) >= 0.5\n"),
    ]:
        assert page.evaluate(move, [f"{start} {query}", side]) == f"{start} {moved}"


def test_a_bound_binds_every_alternative_and_any_comparison_is_charted(page, towns, visiting):
    visit(page, towns, "understand", intent=visiting, document=towns.ids["eskerby"])
    editor, sentences = page.get_by_label("PaQL", exact=True), page.locator(".outcome li")
    editor.fill(f"{HEAD} SUM(P.topic_1) > 0.25 AND SUM(P.topic_2) < 3 AND SUM(P.topic_3) = 0 {OBJECTIVE}")
    for column, limits in {"topic_1": "from 0.25", "topic_2": "0 to 3", "topic_3": "exactly 0"}.items():
        expect(page.get_by_role("group", name=column, exact=True).locator(".figures")).to_contain_text(limits)

    editor.fill(f"{HEAD} COUNT(P.*) = 9 OR COUNT(P.*) <= 1 {OBJECTIVE}")
    expect(sentences).to_have_count(9)
    sums = [float(text.split()[-1]) for text in page.locator(".figures b").all_text_contents()]
    row = page.get_by_role("group", name=f"topic_{sums.index(max(sums)) + 1}", exact=True)
    row.get_by_role("slider", name="Most").press("Home")
    expect(editor).to_have_value(re.compile(r"THAT \(COUNT.* <= 1\)\s+AND SUM\(P.topic_\d+\) <= 0\s"))
    expect(page.locator(".figures b", has_text=f"{max(sums):.2f}")).to_have_count(0)


def test_back_undoes_each_change_once_and_then_leads_to_the_step_before(page, towns, visiting):
    visit(page, towns, "collect", intent=visiting)
    step(page, "Understand")
    editor, sentences = page.get_by_label("PaQL", exact=True), page.locator(".outcome li")
    original = editor.input_value()
    for length in (1, 2):
        editor.fill(typed := f"{HEAD} COUNT(P.*) = {length} {OBJECTIVE}")
        editor.press("Control+Enter")
        expect(sentences).to_have_count(length)
    page.get_by_role("slider", name="Most").first.press("End")
    expect(page).to_have_url(re.compile("topic_1"))

    page.go_back()
    expect(editor).to_have_value(typed)
    expect(sentences).to_have_count(2)
    page.go_back()
    expect(editor).to_have_value(original)
    page.go_back()
    expect(page.get_by_role("heading", name="Collect your documents")).to_be_visible()


def test_forgetting_the_saved_paql_can_be_undone(page, towns, visiting):
    paql = f"{HEAD} COUNT(P.*) = 1 {OBJECTIVE}"
    ok(towns.patch({"id": visiting}, paql=paql, method="sudocu"))
    visit(page, towns, "understand", intent=visiting)
    button(page, "Forget the saved PaQL").click()
    expect(page.get_by_text("The PaQL follows your examples again.")).to_be_visible()
    assert not towns.get(f"/intents/{visiting}")["edited"]
    button(page, "Undo").click()
    expect(button(page, "Forget the saved PaQL")).to_be_visible()
    intent = towns.get(f"/intents/{visiting}")
    assert (intent["paql"], intent["method"]) == (paql, "sudocu")

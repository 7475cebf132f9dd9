"""The forms that a caller may ask a reply to take: brief, and with offsets in UTF-16."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.support import ok, problem, texts
from likewise_gateway.offsets import converter
from tests.jobs.support import ended, results, start

TEXT = (
    "# 𝔸 notice\n\n⛴️ 🌊🌊 A storm is coming. The ferry is cancelled (for now) 😢 until the storm ends. "
    "𠮷 Buses leave the ferry pier hourly."
)


def sliced(start, end):
    """As JavaScript slices."""
    return TEXT.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


def spans(value):
    """All that there are, at any depth."""
    if isinstance(value, dict):
        yield from [(value["start"], value["end"])] if "start" in value else []
        yield from spans(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from spans(item)


def check_units(ask):
    usual = [TEXT[start:end] for start, end in spans(ask())]
    assert usual
    assert [sliced(*span) for span in spans(ask(offset_unit="utf16"))] == usual


@given(st.text("a é😀\U0010ffff\uffff"), st.data())
def test_an_offset_is_the_length_of_what_comes_before_it(text, data):
    offset = data.draw(st.integers(0, len(text)))
    assert converter(text, "utf16")(offset) == len(text[:offset].encode("utf-16-le")) // 2
    assert converter(text, "codepoint")(offset) == offset


@pytest.mark.parametrize("options", [{}, {"compress": True}, {"method": "lexical-chains"}])
def test_every_offset_of_a_summary_follows_the_unit(http, collection, wordnet, options):
    collection.add("notice", text=TEXT)
    options = options | {"max_sentences": 3}
    check_units(lambda **unit: collection.summarize("notice", **options, **unit))
    check_units(lambda **unit: ok(http.post("/v1/summarize", json={"text": TEXT, **options, **unit})))


def test_so_do_those_of_a_document_a_result_and_an_export(http, collection):
    document = collection.add("notice", text=TEXT)
    collection.add("copy", text=TEXT)
    check_units(lambda **unit: collection.get(f"/documents/{document}", **unit))
    intent = ok(collection.post("/intents", examples=[{"document": document, "sentences": [1]}]))["id"]
    table, job = (ended(collection, start(collection, **body)) for body in ({"intents": [intent]}, {"intent": intent}))
    check_units(lambda **unit: results(collection, table, **unit))
    export = f"{collection.path}/jobs/{job['id']}/export"
    check_units(lambda **unit: ok(http.get(export, params={"format": "json", "examples": True, **unit})))
    assert "utf16" in problem(http.get(export, params={"offset_unit": "bytes"}), 422)


def test_a_brief_summary_is_the_same_without_its_explanation(towns):
    intent = towns.intent("economy")["id"]
    full, brief = (towns.summarize("eskerby", intent=intent, brief=brief) for brief in (False, True))
    assert {"paql", "concepts", "inputs"}.isdisjoint(brief)
    assert (texts(brief), brief["presence"]) == (texts(full), full["presence"])
    assert all(short.items() < long.items() for short, long in zip(brief["sentences"], full["sentences"], strict=True))
    assert len(json.dumps(brief)) < len(json.dumps(full)) / 4
    job = ended(towns, start(towns, intent=intent, documents=[towns.ids["eskerby"]]))
    assert [result["summary"] for result in results(towns, job, brief=True)] == [brief]

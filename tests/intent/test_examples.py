"""Examples given as quotes, as text or in the user's own words."""

import re
from pathlib import Path

import pytest

from harness.support import SAMPLES, ok, problem, texts

MILL = "The largest employer is a paper mill, which has about 900 workers."


def matched(collection, document, quotes):
    return ok(collection.post(f"/documents/{document}/matches", quotes=quotes))


def paraphrases():
    _, *parts = re.split(r"^\[(.*)\]\n", Path(__file__).with_name("paraphrases.txt").read_text(), flags=re.MULTILINE)
    for sample, lines in zip(parts[::2], parts[1::2], strict=True):
        pairs = (line.split(" |") for line in lines.splitlines() if line)
        yield SAMPLES / sample, {line: [part.strip() for part in said.split("+") if said] for line, said in pairs}


def test_nine_in_ten_paraphrases_find_their_sentences_and_unsupported_lines_find_none(collection):
    supported, unsupported = {}, {}
    for file, lines in paraphrases():
        document = ok(
            collection.http.post(f"{collection.path}/documents", files={"file": (file.name, file.read_bytes())})
        )
        for match in matched(collection, document["id"], list(lines))["matches"]:
            expected, found = list(lines.values())[match["quote"]], texts(match)
            is_right = len(found) == len(expected) and all(map(str.__contains__, found, expected))
            (supported if expected else unsupported)[match["text"]] = is_right
    print(f"{sum(supported.values())} of {len(supported)}, and {sum(unsupported.values())} of {len(unsupported)}")
    assert len(supported) >= 50
    for outcomes in (supported, unsupported):
        wrong = [line for line, is_right in outcomes.items() if not is_right]
        assert len(wrong) <= len(outcomes) / 10, wrong


def test_the_reply_shows_what_each_line_came_to_and_names_what_is_skipped(towns):
    lines = ["which has about 900 workers", "Trains first reached the town in 1861.", "The zoo breeds rare tigers."]
    document = towns.ids["ashmere"]
    sentences = texts(towns.get(f"/documents/{document}"))
    for given in ({"quotes": lines}, {"summary": "\n".join(lines)}):
        intent = ok(towns.post("/intents", examples=[{"document": document, **given}]))
        assert [(match["text"], match["outcome"], texts(match)) for match in intent["matches"]] == [
            (lines[0], "quoted", [MILL]),
            (lines[1], "reworded", ["The railway arrived in 1861."]),
            (lines[2], "unsupported", []),
        ]
        chosen = [sentences.index("The railway arrived in 1861."), sentences.index(MILL)]
        assert intent["examples"] == [{"document": document, "sentences": chosen}]
        assert intent["warnings"] == [f"'{lines[2]}' matches no sentence of 'ashmere', and is skipped."]
        assert towns.get(f"/intents/{intent['id']}") == intent | {"matches": [], "warnings": []}


def test_a_quote_may_run_through_a_speakers_label(collection):
    turns = ["Ann: We ship on Friday.", "Bob: The tests still fail.", "Ann: Then we wait.", "Bob: I will mend them."]
    found = matched(collection, collection.add("call", text="\n".join(turns)), ["\n".join(turns[1:3])])
    assert (found["sentences"], {match["outcome"] for match in found["matches"]}) == ([1, 2], {"quoted"})


def test_an_example_given_as_text_becomes_a_document_unless_the_call_is_refused(collection):
    example = {"text": f"It rains a lot. {MILL}", "name": "Notes", "quotes": [MILL]}
    problem(collection.post("/intents", examples=[example, {"text": "It is dry.", "sentences": [4]}]), 422)
    assert collection.get("/documents")["documents"] == []
    intent = ok(collection.post("/intents", examples=[example]))
    (document,) = collection.get("/documents")["documents"]
    assert (document["name"], intent["examples"]) == ("Notes", [{"document": document["id"], "sentences": [1]}])


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ({"quotes": ["The zoo breeds rare tigers."]}, "selects no sentence. 'The zoo breeds rare tigers.' matches no"),
        ({"summary": " "}, "selects no sentence"),
        ({"quotes": [(SAMPLES / "towns/ashmere.txt").read_text()]}, "covers nearly the whole document"),
        ({"summary": MILL, "sentences": [1]}, "in place of"),
        ({"text": MILL}, "exactly one of document and text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistaken_example_is_refused_with_its_cause(towns, example, cause):
    assert cause in problem(towns.post("/intents", examples=[{"document": towns.ids["ashmere"], **example}]), 422)


def test_all_of_a_documents_indexes_are_taken_with_a_warning(towns):
    document = towns.get(f"/documents/{towns.ids['ashmere']}")
    example = {"document": document["id"], "sentences": list(range(document["sentence_count"]))}
    intent = ok(towns.post("/intents", examples=[example]))
    assert intent["examples"] == [example]
    assert "covers nearly the whole document" in intent["warnings"][0]

"""Summaries by example: their length, absence, readability and reasons."""

import json
import random

import pytest

from harness.support import SAMPLES, ok, problem, texts
from likewise_common.errors import InvalidError
from likewise_intent.english.back_references import leaning_back
from likewise_intent.scoring import weights
from likewise_intent.scoring.ranker import Ranker

WEATHER = [
    "Winters are cold, with heavy snow.",
    "Summers are hot and humid.",
    "Rainfall is highest in spring.",
    "Frost is common until April.",
    "Thunderstorms bring hail in July.",
    "Autumn weather is mild and dry.",
    "Fog and drizzle linger in November.",
    "The average temperature in January is below freezing.",
    "Strong winds blow in from the north each winter.",
    "Droughts follow the driest summers.",
]
OTHER = [line for line in (SAMPLES / "towns/fallowgate.txt").read_text().replace(". ", ".\n").splitlines()[2:] if line]
OTHER = [text for text in OTHER if "weather" not in text and "Snow" not in text]


def taught(collection, *chosen):
    examples = []
    for number, sentences in enumerate(chosen):
        id_ = collection.add(f"example {number}", sentences=[*OTHER[number::2], *sentences])
        examples.append({"document": id_, "sentences": [len(OTHER[number::2]) + n for n in range(len(sentences))]})
    return ok(collection.post("/intents", examples=examples))["id"]


@pytest.fixture
def weather(collection):
    return taught(
        collection,
        ["Snow falls all winter, and the summer is warm.", "Spring weather is wet and windy."],
        [
            "The climate is cold in winter.",
            "Rain is frequent in autumn.",
            "Summer temperatures are high.",
            "Storms and frost are rare.",
        ],
    )


def test_a_summary_is_as_long_as_its_document_calls_for(collection, weather):
    collection.add("little", sentences=[*OTHER, WEATHER[0]])
    collection.add("much", sentences=[*OTHER, *WEATHER])
    little, much = (texts(collection.summarize(name, intent=weather)) for name in ("little", "much"))
    assert little == WEATHER[:1]
    assert len(much) > 4
    assert set(much) <= set(WEATHER)
    assert len(collection.summarize("much", intent=weather, max_sentences=2)["sentences"]) == 2


def test_a_document_that_lacks_the_subject_is_marked(collection, weather):
    collection.add("lacks", sentences=OTHER)
    collection.add("has", sentences=[*OTHER, *WEATHER[:3]])
    lacks, has = (collection.summarize(name, intent=weather) for name in ("lacks", "has"))
    assert (lacks["absent"], has["absent"]) == (True, False)
    assert has["confidence"] > 0.6


def test_an_empty_example_teaches_what_is_not_wanted(collection, weather):
    figurative = ["The political climate is cold.", "A storm of protest met the plan.", "The mayor weathered it."]
    collection.add("target", sentences=[*OTHER, *figurative[:2]])
    before = collection.summarize("target", intent=weather)["confidence"]
    empty = {"document": collection.add("nothing", sentences=figurative), "sentences": []}
    examples = collection.get(f"/intents/{weather}")["examples"]
    ok(collection.patch({"id": weather}, examples=[*examples, empty]))
    assert collection.summarize("target", intent=weather)["confidence"] < before - 0.3
    ok(collection.patch({"id": weather}, examples=[empty]))
    summary = collection.summarize("target", intent=weather)
    assert (summary["sentences"], summary["presence"]) == ([], "unsure")
    assert "nothing to look for yet" in summary["reason"]
    assert "nothing to look for yet" in collection.get(f"/intents/{weather}/report")["outlook"]


def test_one_example_is_too_few_to_call_a_subject_absent(collection):
    intent = taught(collection, WEATHER[:2])
    collection.add("lacks", sentences=["The invoice is overdue.", "Please pay by Friday."])
    assert collection.summarize("lacks", intent=intent)["presence"] == "unsure"


def test_an_empty_summary_is_never_confident(collection, weather):
    collection.add("has", sentences=[*OTHER, *WEATHER[:3]])
    assert collection.summarize("has", intent=weather)["presence"] == "found"
    assert collection.summarize("has", intent=weather, max_words=1)["presence"] == "unsure"


def test_a_summary_of_many_documents_covers_those_that_have_the_subject(collection, weather):
    for n in range(6):
        collection.add(f"town {n}", sentences=[*OTHER[n:], *WEATHER[n : n + 3 * (n == 0) + 1]])
    collection.add("lacks", sentences=OTHER)
    towns = [f"town {n}" for n in range(6)]
    for limits in ({}, {"max_sentences": 6}):
        summary = collection.summarize(*towns, "lacks", intent=weather, **limits)
        assert len({sentence["document_name"] for sentence in summary["sentences"]}) >= 5
        assert set(texts(summary)) <= set(WEATHER)


def test_examples_that_agree_only_in_position_teach_position(collection):
    def shuffled(seed):
        return random.Random(seed).sample([*OTHER, *WEATHER], 8)

    examples = [{"document": collection.add(str(n), sentences=shuffled(n)), "sentences": [7]} for n in range(5)]
    intent = ok(collection.post("/intents", examples=examples))["id"]
    last = 0
    for n in range(5, 11):
        collection.add(str(n), sentences=shuffled(n))
        last += 7 in [s["index"] for s in collection.summarize(str(n), intent=intent, readable=False)["sentences"]]
    assert last >= 4  # by chance, about one


def test_a_sentence_brings_the_one_it_refers_to_or_gives_way(collection, weather):
    pair = ["The upper valley lies past the old toll bridge.", "It has cold winters, with snow, frost and wet weather."]
    collection.add("target", sentences=[*OTHER, *pair, "The court meets monthly.", "Fog is common."])
    for limit in (1, 2, 5):
        summary = collection.summarize("target", intent=weather, max_sentences=limit)
        assert "EACH ROW BRINGS P.requires" in summary["paql"]
        assert pair[1] not in texts(summary) or pair[0] in texts(summary)
    assert texts(collection.summarize("target", intent=weather, max_sentences=1, readable=False)) == pair[1:]
    assert texts(collection.summarize("target", query="cold winters", max_sentences=2, readable=True)) == pair


def test_examples_that_take_a_leaning_sentence_alone_teach_that(collection):
    intent = taught(collection, ["It snows all winter."], ["It has cold, wet winters."])
    collection.add("target", sentences=[*OTHER, "The court meets monthly.", "It has cold winters, with snow."])
    summary = collection.summarize("target", intent=intent)
    assert (texts(summary), "BRINGS" in summary["paql"]) == (["It has cold winters, with snow."], False)


def test_only_true_references_lean_back():
    leaning = ["It rained.", "However, trade grew.", "This mill closed.", '"They left."', "This is rare."]
    free = [
        "Italy grew.",
        "This paper shows why.",
        "It is agreed that rent is due.",
        "This Lease ends in May.",
        *["This policy applies."] * 4,
    ]
    assert all(leaning_back([text])[0] for text in leaning)
    assert not leaning_back(free).any()


def test_near_duplicates_are_not_both_chosen_unless_their_facts_differ(collection, weather):
    twins = [
        "Winters here are cold, with heavy snow and frost.",
        "Winters here are very cold, with heavy snow and frost.",
    ]
    years = [f"Winter snow and frost were heavy in {year}." for year in (1990, 1991)]
    collection.add("target", sentences=[*OTHER, *twins, *years])
    chosen = texts(
        collection.summarize("target", intent=weather, paql="SELECT PACKAGE(*) P FROM sentences MAXIMIZE COUNT(*)")
    )
    assert (len(set(twins) & set(chosen)), set(years) <= set(chosen)) == (1, True)


def test_a_heading_counts_for_what_stands_under_it(collection):
    def page(outlook, record):
        return f"Outlook\n\n{outlook}\n\nRecord\n\n{record}"

    lines = ["Sales rise. Costs fall.", "Staff join. Sites open.", "Debt shrinks. Orders grow."]
    examples = [
        {"document": collection.add(str(n), text=page(lines[n], lines[n - 1])), "sentences": [0, 1]} for n in range(3)
    ]
    collection.add("target", text="Record\n\nPrices hold. Output doubles.\n\nOutlook\n\nWages hold. Exports double.")
    summary = collection.summarize("target", intent=ok(collection.post("/intents", examples=examples))["id"])
    assert {sentence["section"] for sentence in summary["sentences"]} == {"Outlook"}


def test_each_sentence_says_why(towns):
    summary = towns.summarize("fallowgate", intent=towns.intent("economy")["id"])
    why = next(sentence["why"] for sentence in summary["sentences"] if "wages" in sentence["text"])
    example = towns.get(f"/documents/{why['example']['document']}")["sentences"][why["example"]["index"]]
    assert example["text"] == why["example"]["text"]
    assert example["text"].startswith("Wages are")
    assert {"wages", "unemployment"} <= set(" ".join(why["terms"]).split())
    (answer,) = towns.summarize("fallowgate", query="ring road", max_sentences=1)["sentences"]
    assert (answer["why"]["example"], " ".join(sorted(answer["why"]["terms"]))) in [(None, "ring road")]


def test_a_report_finds_the_example_that_does_not_fit_and_a_document_to_do_next(towns):
    examples = towns.examples("economy")
    odd = {"document": towns.ids["fallowgate"], "sentences": [0, 1, 2, 3]}
    report = towns.get(f"/intents/{ok(towns.post('/intents', examples=[*examples, odd]))['id']}/report")
    f1 = {entry["document"]: entry["f1"] for entry in report["examples"]}
    assert f1.pop(odd["document"]) < min(f1.values())
    assert "Tested on each of 3 examples" in report["outlook"]
    assert report["next_document"] in set(towns.ids.values()) - {odd["document"], *f1}
    assert towns.get(f"/intents/{ok(towns.post('/intents', examples=examples[:1]))['id']}/report")["examples"] == []


def test_other_weights_can_be_loaded_and_are_named_in_the_inputs(towns, tmp_path):
    file = json.loads((weights.FOLDER / "ranker.json").read_text())
    file["weights"]["within_a_language"]["sentence"]["intercept"] += 1
    (tmp_path / "other.json").write_text(json.dumps(file))
    inputs = towns.summarize("eskerby", intent=towns.intent("economy")["id"])["inputs"]
    other = Ranker(tmp_path / "other.json").version
    assert Ranker().version == inputs["ranker"] != other
    assert "ranker" in problem(towns.post("/summaries", inputs=inputs | {"ranker": other}), 409)
    (tmp_path / "bad.json").write_text("{}")
    for name in ("bad.json", "missing.json"):
        with pytest.raises(InvalidError, match="LIKEWISE_RANKER"):
            Ranker(tmp_path / name)


def test_the_best_sentence_gets_room_for_what_it_leans_on_but_not_for_a_whole_run(collection):
    intent = taught(collection, ["Einstein won the Nobel Prize in 1921."], ["Bohr won the Nobel Prize in 1922."])
    born, won = "Marie Curie was born in Warsaw.", "She won the Nobel Prize in 1903."
    collection.add("short", sentences=[*OTHER, born, won])
    collection.add("run", sentences=[born, "She moved to Paris.", "She studied there.", "She married.", won])
    assert texts(collection.summarize("short", intent=intent)) == [born, won]
    assert texts(collection.summarize("run", intent=intent)) == [won]
    first, second = ({"document": collection.ids["short"], "index": len(OTHER) + n} for n in (0, 1))
    ok(collection.post(f"/intents/{intent}/feedback", reject_sentences=[first], accept_sentences=[second]))
    assert won in texts(collection.summarize("short", intent=intent))


def test_a_query_and_accepted_sentences_add_to_what_the_examples_choose(towns):
    intent = towns.intent("economy")["id"]

    def chosen(**options):
        return {sentence["index"] for sentence in towns.summarize("eskerby", intent=intent, **options)["sentences"]}

    alone = chosen()
    assert alone < chosen(query="weather in winter")
    accepted = [{"document": towns.ids["eskerby"], "index": index} for index in range(6)]
    ok(towns.post(f"/intents/{intent}/feedback", accept_sentences=accepted))
    assert chosen(max_sentences=10) >= set(range(6))
    assert len(chosen(max_sentences=10) & alone) >= 2


def test_verdicts_on_sentences_hold_in_other_documents_until_their_own_is_deleted(collection):
    collection.add("gone", sentences=WEATHER[:2])
    collection.add("kept", sentences=[*OTHER, WEATHER[0], WEATHER[3]])
    intent = ok(collection.post("/intents"))["id"]
    snow, summer = ({"document": collection.ids["gone"], "index": index} for index in (0, 1))
    ok(collection.post(f"/intents/{intent}/feedback", reject_sentences=[snow], accept_sentences=[summer]))
    assert WEATHER[0] not in texts(collection.summarize("kept", intent=intent, max_sentences=99))
    ok(collection.http.delete(f"{collection.path}/documents/{collection.ids['gone']}"))
    assert collection.get(f"/intents/{intent}/feedback")["feedback"] == []

"""What release 0.1.0 stored opens whole. make_fixtures.py says what that is."""

import gzip
import json
import tarfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from harness.support import KEY, Collection, client, ok, problem
from likewise_cli.embedded import run_embedded
from likewise_common.database.postgres import migrate
from likewise_common.settings import Settings

FIXTURES = Path(__file__).parent / "0.1.0"


def recorded(name):
    return SimpleNamespace(**json.loads((FIXTURES / f"{name}.json").read_text("utf-8")))


def restore_sqlite(folder):
    with tarfile.open(FIXTURES / "sqlite.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return {"data_dir": folder / "data"}


def restore_postgres(folder, postgres):
    url = postgres.create_database("release")
    with psycopg.connect(url) as connection:
        connection.execute(gzip.decompress((FIXTURES / "postgres.sql.gz").read_bytes()))
    for service in ("ingest", "topics", "intent", "gateway"):
        migrate(Settings(database_url=url), service)
    return {"data_dir": folder, "database_url": url}


@pytest.fixture(scope="module", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def release(request, tmp_path_factory):
    """Today's server on the release's data. The tests that change the data come last."""
    release, folder = recorded(request.param), tmp_path_factory.mktemp("release")
    if request.param == "sqlite":
        storage = restore_sqlite(folder)
    else:
        storage = restore_postgres(folder, request.getfixturevalue("postgres"))
    with ExitStack() as stack:
        url = stack.enter_context(run_embedded(Settings(api_key=KEY, admin_key="key-of-the-operator", **storage)))
        release.clients = {key: stack.enter_context(client(url, key)) for key in release.answers}
        release.towns = Collection(release.clients[KEY], release.collection)
        yield release


def assert_holds(now, then, where, but=()):
    """Today's reply has all that the release's had. It may have more fields."""
    if isinstance(then, dict):
        skipped = {*but, "paql"} if then.get("edited") is False else set(but)  # generated PaQL is not the user's
        for name in then.keys() - skipped:
            assert_holds(now[name], then[name], f"{where}.{name}", but)
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, item in enumerate(then):
            assert_holds(now[index], item, f"{where}[{index}]", but)
    else:
        assert now == then, where


def assert_intents_work(towns, release):
    """The models may have changed since, so which sentences win is left open."""
    text = towns.get(f"/documents/{towns.ids['eskerby']}")["text"]
    taught = towns.summarize("eskerby", intent=release.taught, time_budget_ms=60_000)
    edited = towns.summarize("eskerby", intent=release.edited)
    assert taught["sentences"]
    assert all(text[chosen["start"] : chosen["end"]] == chosen["text"] for chosen in taught["sentences"])
    assert release.overruled["index"] not in [chosen["index"] for chosen in taught["sentences"]]  # it is now rejected
    assert edited["paql"] == towns.get(f"/intents/{release.edited}")["paql"]
    assert len(edited["sentences"]) == 2
    assert edited["solve"]["objective"] == pytest.approx(sum(s["topics"][1] for s in edited["sentences"]), abs=1e-3)


def test_each_key_gets_the_answers_that_it_got(release):
    for key, answers in release.answers.items():
        for path, answer in answers.items():
            assert_holds(ok(release.clients[key].get(path)), answer, path)
    problem(release.clients[release.second_key].get(release.towns.path), 404)


def test_what_it_stored_counts_as_storage(release):
    sizes = ok(release.towns.http.get("/v1/usage"))["sizes"]
    assert sizes["documents"] > release.towns.get()["size"]
    assert sizes["jobs"] > release.towns.get("/jobs")["jobs"][0]["size"]
    assert min(sizes["collections"], sizes["intents"], sizes["topic_models"]) > 0


def test_the_intents_still_summarize(release):
    assert_intents_work(release.towns, release)


def test_undoing_a_verdict_brings_back_the_one_that_it_overruled(release):
    path = f"/intents/{release.taught}/feedback"
    latest = release.towns.get(path)["feedback"][-1]
    undone = ok(release.towns.http.delete(f"{release.towns.path}{path}/{latest['id']}"))
    assert_holds(undone["feedback"][-1], release.overruled, path)


def test_the_export_imports_whole(http):
    release = recorded("sqlite")
    imported = ok(http.post("/v1/collections/import", content=(FIXTURES / "export.jsonl").read_bytes()))
    assert imported["warnings"] == []
    copy = Collection(http, imported["id"])
    answers = {path.partition(release.collection)[2]: answer for path, answer in release.answers[KEY].items()}
    exported = [path for path in answers if path and not path.startswith("/jobs") and "?revision=" not in path]
    assert {path.split("/")[1].partition("?")[0] for path in exported} == {"documents", "intents", "topics"}
    for path in exported:
        assert_holds(ok(http.get(copy.path + path)), answers[path], path, but=["created_at", "size"])
    assert_intents_work(copy, release)

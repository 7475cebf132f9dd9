"""Stores a little of everything with a release, and records what that release answers.

Run it in a built checkout of the release, whose code and test helpers it then uses:

    PYTHONPATH=. .venv/bin/python PATH/TO/make_fixtures.py FOLDER

What it wrote is never made again: a later release gets a folder of its own.
"""

import gzip
import json
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests.servers import Postgres, program
from tests.support import KEY, SAMPLES, Collection, client, eventually, ok

from likewise_cli.embedded import run_embedded
from likewise_common.database.postgres import migrate
from likewise_common.settings import Settings

ADMIN_KEY = "key-of-the-operator"
PAQL = "SELECT PACKAGE(S) AS P FROM sentences S REPEAT 0 SUCH THAT COUNT(P.*) = 2 MAXIMIZE SUM(P.topic_2)"
NOTICE = "<h1>Über uns</h1><p>Der Zug fährt heute nicht, und die Fähre auch nicht. Wir bitten um Geduld.</p>"


def furnish(http):
    """The first tenant's collection, and the ids and calls that a test needs."""
    towns = Collection(http)
    for name in ("ashmere", "brindlecove", "eskerby"):
        towns.add(name, text=(SAMPLES / f"towns/{name}.txt").read_text())
    towns.add("notice 👩🏽‍🔧", html=NOTICE)
    ok(towns.post("/topics", topic_count=3))

    examples = towns.examples("visiting")
    taught = ok(towns.post("/intents", examples=examples[:1]))
    ok(towns.patch(taught, examples=examples))
    feedback = f"{towns.path}/intents/{taught['id']}/feedback"
    concept = towns.summarize("eskerby", intent=taught["id"])["concepts"][0]["id"]
    sentence = {"document": towns.ids["eskerby"], "index": 2}
    overruled = ok(http.post(feedback, json={"accept": [concept], "accept_sentences": [sentence]}))["feedback"][-1]
    call = {"url": feedback, "json": {"reject_sentences": [sentence]}, "headers": {"Idempotency-Key": "overrule"}}
    reply = ok(http.post(**call))

    edited = ok(towns.post("/intents", query="Where do people work?"))
    ok(towns.patch(edited, paql=PAQL))
    ok(towns.post("/topics", topic_count=2))  # the intents stay with the version before
    job = ok(towns.post("/jobs", intent=taught["id"]))["id"]
    eventually(lambda: towns.get(f"/jobs/{job}")["state"] == "done")
    notes = {"collection": towns.id, "taught": taught["id"], "edited": edited["id"], "overruled": overruled}
    return towns, notes | {"repeatable": {"call": call, "reply": reply}}


def paths_in(collection):
    yield from ("/v1/collections", *(f"{collection.path}/{kind}" for kind in ("documents", "intents", "jobs")))
    yield from (f"{collection.path}/documents/{id_}" for id_ in collection.ids.values())
    for intent in collection.get("/intents")["intents"]:
        path = f"{collection.path}/intents/{intent['id']}"
        yield from (f"{path}?revision={number + 1}" for number in range(intent["revision"]))
        yield from (f"{path}/feedback", f"{collection.path}/topics?version={intent['topic_model']}")
    yield from (f"{collection.path}/jobs/{job['id']}/results" for job in collection.get("/jobs")["jobs"])


def record(folder, name, **storage):
    """Writes the answers, by key and path, and returns the first tenant's export."""
    with run_embedded(Settings(api_key=KEY, admin_key=ADMIN_KEY, **storage)) as url:
        towns, notes = furnish(client(url))
        admin, acme = client(url, ADMIN_KEY), "/v1/admin/tenants/acme"
        ok(admin.post("/v1/admin/tenants", json={"name": "acme", "storage_mb": 5}))
        second_key = ok(admin.post(f"{acme}/keys"))["key"]
        other = Collection(client(url, second_key))
        other.add("note", sentences=["It rains. It pours.", "The ferry is cancelled."])
        other.wait()
        answers = {
            key: {path: ok(client(url, key).get(path)) for path in paths}
            for key, paths in {
                KEY: paths_in(towns),
                second_key: paths_in(other),
                ADMIN_KEY: [acme, f"{acme}/keys"],
            }.items()
        }
        recorded = notes | {"second_key": second_key, "answers": answers}
        (folder / f"{name}.json").write_text(json.dumps(recorded, ensure_ascii=False) + "\n", "utf-8")
        return towns.http.get(f"{towns.path}/export").content


def main(folder, scratch):
    (folder / "export.jsonl").write_bytes(record(folder, "sqlite", data_dir=scratch / "data"))
    with tarfile.open(folder / "sqlite.tar.gz", "w:gz") as archive:
        archive.add(scratch / "data", "data")

    with closing(Postgres(scratch)) as postgres:
        url = postgres.start().wait_until_ready().create_database()
        for service in ("ingest", "topics", "intent", "gateway"):
            migrate(Settings(database_url=url), service)
        record(folder, "postgres", data_dir=scratch, database_url=url)
        dump = subprocess.check_output([program("pg_dump"), "--inserts", "--no-owner", url])
    statements = b"".join(line for line in dump.splitlines(keepends=True) if not line.startswith(b"\\"))  # psql's own
    (folder / "postgres.sql.gz").write_bytes(gzip.compress(statements))

    public = ["--path", "protos/likewise/api", "--exclude-source-info"]
    subprocess.run(
        [Path(sys.executable).with_name("buf"), "build", "protos", *public, "-o", folder / "api.binpb"], check=True
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))

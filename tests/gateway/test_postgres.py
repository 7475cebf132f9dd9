"""What the gateway keeps, shared by two replicas through PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from harness.support import Collection, client, eventually, ok, problem
from likewise_common.database.postgres import migrate
from likewise_common.settings import Settings
from tests.gateway.support import Server


@pytest.fixture(scope="module")
def replicas(tmp_path_factory, postgres):
    folder, url = tmp_path_factory.mktemp("replicas"), postgres.create_database("replicas")
    with ExitStack() as stack:
        for service in ("ingest", "topics", "intent", "gateway"):
            migrate(Settings(database_url=url), service)
        yield [Server(stack, folder, database_url=url) for _ in range(2)]


def at_once(replicas, key, send):
    def call(number):
        with client(replicas[number % 2].url, key) as http:
            return send(http, number)

    with ThreadPoolExecutor(6) as threads:
        return list(threads.map(call, range(6)))


def test_repeats_at_two_replicas_make_one_and_are_counted_once(replicas):
    tenant = replicas[0].tenant()
    request = {"json": {"name": "a"}, "headers": {"Idempotency-Key": "once"}}
    replies = at_once(replicas, tenant.key, lambda http, _: ok(http.post("/v1/collections", **request)))
    listings = at_once(replicas, tenant.key, lambda http, _: ok(http.get("/v1/collections"))["collections"])
    assert replies == [only for (only,) in listings]
    for replica in replicas:  # each saves its own counts when it is asked
        counts = ok(replica.admin.get(f"{tenant.path}/usage"))["counts"]
    assert {count["counter"]: count["total"] for count in counts} == {"create_collection": 1, "list_collections": 6}


def test_a_deletion_at_one_replica_erases_the_reply_that_the_other_kept(replicas):
    tenant = replicas[0].tenant()
    path = f"{Collection(tenant.http).path}/documents"

    def upload(name):
        return tenant.http.post(path, json={"name": name, "text": "It rains."}, headers={"Idempotency-Key": name})

    kept, deleted = ok(upload("kept")), ok(upload("deleted"))
    ok(client(replicas[1].url, tenant.key).delete(f"{path}/{deleted['id']}"))
    assert ok(upload("kept")) == kept
    problem(upload("deleted"), 404)


def test_uploads_at_once_cannot_pass_the_storage_limit(replicas):
    tenant = replicas[0].tenant(storage_mb=1)
    paths = [f"{Collection(tenant.http).path}/documents" for _ in range(6)]
    body = {"name": "large", "text": "It rains." + " " * 400_000}
    statuses = at_once(replicas, tenant.key, lambda http, number: http.post(paths[number], json=body).status_code)
    assert sorted(statuses) == [201] * 2 + [403] * 4


def test_a_tenant_can_import_and_once_deleted_leaves_no_row(replicas):
    tenant = replicas[0].tenant()
    collection = Collection(tenant.http)
    collection.add("note", text="It rains. It pours.")
    collection.wait()
    ok(collection.post("/intents"))
    ok(tenant.http.post("/v1/collections/import", content=tenant.http.get(f"{collection.path}/export").content))
    assert [key["id"] for key in ok(replicas[1].admin.get(f"{tenant.path}/keys"))["keys"]] == [tenant.key_id]
    with psycopg.connect(replicas[0].settings.database_url.get_secret_value(), autocommit=True) as connection:
        tables = connection.execute("SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant'")
        tables = {name for (name,) in tables} - {"gateway_tenants", "gateway_usage"}  # the sweep clears these later

        def holders():
            return {t for t in tables if connection.execute(f"SELECT FROM {t} WHERE tenant = %s", [tenant.id]).rowcount}

        assert {table.split("_")[0] for table in holders()} - {"intents"} == {"gateway", "ingest", "intent", "topics"}
        ok(replicas[1].admin.delete(tenant.path))
        problem(tenant.http.get("/v1/usage"), 401)
        eventually(lambda: not holders())


def test_one_file_of_rows_at_two_replicas_gives_each_row_once(replicas):
    tenant = replicas[0].tenant()
    collection = Collection(tenant.http)
    rows = "".join(f'{{"id": "{n}\\u0000", "text": "It rains on day {n}."}}\n' for n in range(3))
    path, files = f"{collection.path}/documents/bulk", {"file": ("days.jsonl", rows)}
    first, *others = at_once(replicas, tenant.key, lambda http, _: ok(http.post(path, files=files)))
    assert others == [first] * 5
    assert [one["metadata"] for one in collection.get("/documents")["documents"]] == [
        {"id": f"{n}\0"} for n in range(3)
    ]

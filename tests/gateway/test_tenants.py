import pytest

from harness.support import Collection, client, eventually, likewise, ok, problem
from likewise_gateway.keys import open_keys
from tests.gateway.support import running, traces_of


def pages(http, path, name, limit):
    after = ""
    while after is not None:
        page = ok(http.get(path, params={"limit": limit, "after": after}))
        assert 0 < len(page[name]) <= limit
        yield from page[name]
        after = page["next"]


def counts(usage):
    return {count["counter"]: count["total"] for count in usage["counts"]}


def test_a_key_is_shown_once_and_never_stored(server, tenant):
    assert [sorted(key) for key in ok(server.admin.get(f"{tenant.path}/keys"))["keys"]] == [
        ["created_at", "id", "tenant"]
    ]
    assert traces_of(server.settings.data_dir, tenant.key_id)
    assert not traces_of(server.settings.data_dir, tenant.key)
    assert tenant.key not in problem(server.admin.delete(f"{tenant.path}/keys/{tenant.key}"), 404)


def test_limits_are_the_defaults_until_set_and_after_null(server, tenant):
    defaults = ok(server.admin.get(tenant.path))["limits"]
    assert defaults["storage_mb"] == server.settings.storage_mb
    ok(server.admin.patch(tenant.path, json={"storage_mb": 5, "concurrent_solves": 2}))
    assert ok(server.admin.patch(tenant.path, json={"storage_mb": None}))["limits"] == defaults | {
        "concurrent_solves": 2
    }
    assert ok(tenant.http.get("/v1/usage"))["limits"]["concurrent_solves"] == 2


@pytest.mark.parametrize(("name", "status"), [("default", 409), ("a/b", 422), ("..", 422), ("a\nb", 422), ("\0", 422)])
def test_a_tenant_needs_a_free_and_plain_name(server, name, status):
    problem(server.admin.post("/v1/admin/tenants", json={"name": name}), status)


def test_every_list_comes_in_pages(server, tenant):
    collections = [Collection(tenant.http) for _ in range(5)]
    for number in range(5):
        collections[0].add(str(number), text=f"Note {number}.")
        ok(collections[0].post("/intents"))
        ok(server.admin.post(f"{tenant.path}/keys"))
    for http, path in (
        (tenant.http, "/v1/collections"),
        (tenant.http, f"{collections[0].path}/documents"),
        (tenant.http, f"{collections[0].path}/intents"),
        (server.admin, f"{tenant.path}/keys"),
        (server.admin, "/v1/admin/tenants"),
    ):
        name = path.rsplit("/", 1)[1]
        whole = ok(http.get(path))
        assert whole["next"] is None
        for limit in (1, 2, 5):
            assert list(pages(http, path, name, limit)) == whole[name]
        assert "limit" in problem(http.get(path, params={"limit": 0}), 422)


def test_usage_counts_the_calls_that_succeeded_and_what_is_stored(server, tenant):
    collection = Collection(tenant.http)
    collection.add("note", text="It rains. It pours.")
    for _ in range(3):
        collection.summarize("note")
    server.rpc(tenant.key, "SummarizeDocuments", collection=collection.id, documents=[collection.ids["note"]])
    problem(collection.post("/summaries", documents=["nope"]), 404)
    usage = ok(server.admin.get(f"{tenant.path}/usage"))
    assert counts(usage) == {
        "create_collection": 1,
        "list_documents": 1,
        "create_document": 1,
        "summarize_documents": 4,
    }
    assert (usage["collection_count"], usage["document_count"]) == (1, 1)
    assert sum(usage["sizes"].values()) == usage["size"] > usage["sizes"]["documents"] > collection.get()["size"]
    assert counts(ok(tenant.http.get("/v1/usage"))) == counts(usage) | {"get_collection": 1}
    assert ok(tenant.http.get("/v1/usage", params={"since": "2999-01-01"}))["counts"] == []


def fill_every_service(tenant):
    collection = Collection(tenant.http)
    document = collection.add("Quokka notes", text="The quokka smiles. The quokka hops.")
    body = {"examples": [{"document": document, "sentences": [0]}]}
    ok(tenant.http.post(f"{collection.path}/intents", json=body, headers={"Idempotency-Key": "1"}))
    job = ok(collection.post("/jobs"))["id"]
    eventually(lambda: collection.get(f"/jobs/{job}")["state"] == "done")
    collection.wait()
    return collection


def test_deleting_a_collection_leaves_nothing_of_it_in_any_service(server, tenant):
    collection = fill_every_service(tenant)
    holders = {name.split(".")[0] for name in traces_of(server.settings.data_dir, collection.id)}
    assert holders == {"gateway", "ingest", "intent", "topics"}
    ok(tenant.http.delete(collection.path))
    eventually(lambda: not traces_of(server.settings.data_dir, collection.id))


def test_deleting_a_tenant_leaves_nothing_of_it_and_frees_its_name(server):
    tenant, other = server.tenant("leaving"), Collection(server.tenant().http)
    collection = fill_every_service(tenant)
    ok(server.admin.delete(tenant.path))
    problem(tenant.http.get("/v1/usage"), 401)
    problem(server.admin.get(tenant.path), 404)
    for trace in (collection.id, "uokka", "leaving"):
        eventually(lambda trace=trace: not traces_of(server.settings.data_dir, trace))
    usage = ok(server.tenant("leaving").http.get("/v1/usage"))
    assert (usage["collection_count"], usage["counts"]) == (0, [])
    assert other.get()["state"] == "ready"
    problem(server.admin.delete("/v1/admin/tenants/default"), 409)


def test_a_deletion_goes_on_and_usage_is_kept_after_a_restart(tmp_path):
    with running(tmp_path) as server:
        leaving, staying = server.tenant(), server.tenant()
        collection = Collection(leaving.http)
        Collection(staying.http)
    with open_keys(server.settings) as keys:
        keys.tenants.delete(leaving.name)
    assert traces_of(tmp_path, collection.id)
    with running(tmp_path) as server:
        eventually(lambda: not traces_of(tmp_path, collection.id))
        assert counts(ok(server.admin.get(f"{staying.path}/usage")))["create_collection"] == 1


@pytest.mark.slow
def test_the_commands_manage_a_running_servers_tenants(server):
    def run(*arguments):
        return likewise(*arguments, "--data-dir", server.settings.data_dir)

    with client(server.url, run("keys", "create", "--tenant", "by hand").stdout.strip()) as http:
        assert "storage_mb=7" in run("tenants", "limit", "by hand", "--storage-mb", "7").stdout
        assert ok(http.get("/v1/usage"))["limits"]["storage_mb"] == 7
        assert "--yes" in run("tenants", "delete", "by hand").stderr
        ok(http.get("/v1/usage"))
        assert run("tenants", "delete", "by hand", "--yes").returncode == 0
        problem(http.get("/v1/usage"), 401)


@pytest.mark.slow
def test_a_mistyped_data_folder_is_named_and_not_made(tmp_path):
    result = likewise("keys", "list", "--data-dir", tmp_path / "typo")
    assert result.returncode == 1
    assert "typo holds no Likewise data" in result.stderr
    assert not (tmp_path / "typo").exists()

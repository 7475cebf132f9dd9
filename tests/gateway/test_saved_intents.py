"""Saved intents between servers and tenants, and under a tenant's limits."""

from harness.support import SAMPLES, Collection, eventually, ok, problem
from likewise import Client
from tests.gateway.support import traces_of


def test_an_export_gives_the_same_summary_on_another_server(towns, server):
    intent = towns.intent("economy")["id"]
    file, expected = towns.get(f"/intents/{intent}/export"), towns.summarize("eskerby", intent=intent)
    tenant = server.tenant()
    with Client(server.url, tenant.key) as client:
        saved = client.create_saved_intent(**file)
        assert client.export_saved_intent(saved.id).model_dump(exclude_none=True) == file
    elsewhere = Collection(tenant.http)
    document = elsewhere.add("eskerby", text=(SAMPLES / "towns/eskerby.txt").read_text())
    summary = elsewhere.summarize("eskerby", intent=saved.id)
    assert summary["sentences"] == [sentence | {"document": document} for sentence in expected["sentences"]]
    assert (summary["paql"], summary["confidence"]) == (expected["paql"], expected["confidence"])


def test_it_is_bound_by_the_storage_limit_and_goes_with_its_tenant(server):
    tenant, secret = server.tenant(storage_mb=1), "The medlar harvest failed."
    example = {"text": f"{secret} It rained.", "quotes": [secret]}
    too_large = {"text": ("a" * 999 + "\n\n") * 1100, "sentences": [0]}
    assert "storage" in problem(tenant.http.post("/v1/intents", json={"examples": [example, too_large]}), 403)
    assert ok(tenant.http.get("/v1/usage"))["size"] == 0
    (saved,) = server.rpc(tenant.key, "CreateSavedIntent", examples=[example]).examples
    assert list(saved.sentences) == [0]
    assert traces_of(server.settings.data_dir, secret)
    ok(server.admin.delete(tenant.path))
    eventually(lambda: not traces_of(server.settings.data_dir, secret), 10)

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.support import Collection, ok, problem
from likewise_common.errors import UnavailableError
from likewise_gateway import replies
from tests.gateway.support import traces_of


def post(http, path, key="once", **arguments):
    return http.post(path, headers={"Idempotency-Key": key}, **arguments)


def names(tenant):
    return [collection["name"] for collection in ok(tenant.http.get("/v1/collections"))["collections"]]


def test_a_repeat_gets_the_first_reply_and_makes_nothing(server, tenant):
    first, second = (post(tenant.http, "/v1/collections", json={"name": "a"}) for _ in range(2))
    assert (first.status_code, first.json()) == (second.status_code, second.json()) == (201, ok(first))
    assert ("Idempotent-Replayed" in first.headers, second.headers["Idempotent-Replayed"]) == (False, "true")
    assert names(tenant) == ["a"]
    assert ok(post(server.tenant().http, "/v1/collections", json={"name": "a"}))["id"] != ok(first)["id"]


def test_repeats_at_once_make_one(tenant):
    with ThreadPoolExecutor(8) as threads:
        ids = threads.map(lambda _: ok(post(tenant.http, "/v1/collections", json={"name": "a"}))["id"], range(8))
    assert len(set(ids)) == 1
    assert names(tenant) == ["a"]


def test_it_holds_for_changes_forms_and_grpc(server, tenant):
    collection = Collection(tenant.http)
    uploads = [post(tenant.http, f"{collection.path}/documents", files={"file": ("a", b"Hi.")}) for _ in range(2)]
    assert uploads[1].headers["Idempotent-Replayed"]
    key = [("idempotency-key", "intent")]
    (id_,) = {server.rpc(tenant.key, "CreateIntent", key, collection=collection.id).id for _ in range(2)}
    for _ in range(2):
        changed = tenant.http.patch(f"{collection.path}/intents/{id_}", json={}, headers={"Idempotency-Key": "change"})
        assert ok(changed)["revision"] == 2


def test_a_key_is_for_one_request_unless_that_was_refused(tenant):
    problem(post(tenant.http, "/v1/collections", json={"nmae": "a"}), 422)
    ok(post(tenant.http, "/v1/collections", json={"name": "a"}))
    assert "different request" in problem(post(tenant.http, "/v1/collections", json={"name": "b"}), 422)
    assert "255" in problem(post(tenant.http, "/v1/collections", "k" * 256, json={"name": "b"}), 422)
    assert names(tenant) == ["a"]


def test_a_new_api_key_is_not_kept_for_a_repeat(server, tenant):
    first, second = (ok(post(server.admin, f"{tenant.path}/keys", tenant.name)) for _ in range(2))
    assert second == first | {"key": None}
    assert not traces_of(server.settings.data_dir, first["key"])


@pytest.mark.parametrize("made", ["collections", "intents", "jobs"])
def test_a_crash_before_the_reply_is_recorded_doubles_nothing(tenant, monkeypatch, made):
    path, body = "/v1/collections", {"name": "a"}
    if made != "collections":
        collection = Collection(tenant.http)
        collection.add("note", text="It rains.")
        path, body = f"{collection.path}/{made}", {}

    def crash(*_):
        raise UnavailableError

    with monkeypatch.context() as patch:
        patch.setattr(replies.Replies, "settle", crash)
        patch.setattr(replies, "HOLD_S", 0.3)
        first = ok(post(tenant.http, path, json=body))
    second = post(tenant.http, path, json=body)
    assert "Idempotent-Replayed" not in second.headers
    assert [item["id"] for item in ok(tenant.http.get(path))[made]] == [first["id"]] == [ok(second)["id"]]

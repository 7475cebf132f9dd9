from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.support import Collection, ok, problem
from likewise.paths import fill
from likewise_common.errors import UnavailableError
from likewise_gateway import replies
from tests.gateway.support import API, furnish, traces_of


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


class Keyed:
    """Makes one of everything, by calls that each have an Idempotency-Key and can be repeated."""

    def __init__(self, server, tenant):
        self._calls, self.word = [], f"secret{tenant.id}"
        self.ids = ids = {"tenant": tenant.name, "key": self._make(server.admin, f"{tenant.path}/keys")["id"]}
        ids["collection"] = self._make(tenant.http, "/v1/collections", name="notes")["id"]
        self.path = f"/v1/collections/{ids['collection']}"
        text = f"The {self.word} is kept here."
        ids["document"] = self._make(tenant.http, f"{self.path}/documents", name=self.word, text=text)["id"]
        ids["intent"] = self._make(tenant.http, f"{self.path}/intents", query=self.word)["id"]
        sentences = [{"document": ids["document"], "index": 0}]
        self._make(tenant.http, f"{self.path}/intents/{ids['intent']}/feedback", accept_sentences=sentences)
        ids["job"] = self._make(tenant.http, f"{self.path}/jobs", intent=ids["intent"], query=self.word)["id"]

    def _make(self, http, path, **body):
        self._calls.append(lambda: post(http, path, path, json=body))
        return ok(self._calls[-1]())

    def repeats(self):
        return [call() for call in self._calls]


DELETIONS = [operation for operation in API.operations if operation.method == "DELETE" and not operation.reply]


@pytest.mark.parametrize("operation", DELETIONS, ids=lambda operation: operation.name)
def test_a_repeated_deletion_is_answered_alike(server, tenant, operation):
    path = fill(operation.path, furnish(tenant))
    http = server.admin if "/admin/" in path else tenant.http
    assert [http.delete(path, headers={"Idempotency-Key": path}).status_code for _ in range(2)] == [204, 204]


@pytest.mark.parametrize("kind", ["document", "intent", "job"])
def test_no_repeat_names_or_brings_back_what_was_deleted(server, tenant, kind):
    made = Keyed(server, tenant)
    before = made.repeats()
    ok(tenant.http.delete(f"{made.path}/{kind}s/{made.ids[kind]}"))
    for first, repeat in zip(before, made.repeats(), strict=True):
        if made.ids[kind] in first.text:
            assert "deleted" in problem(repeat, 404)
        else:
            assert repeat.json() == first.json()
    assert ok(tenant.http.get(f"{made.path}/{kind}s"))[f"{kind}s"] == []


@pytest.mark.parametrize("method", ["DELETE", "PUT"])
def test_a_deleted_sentence_is_in_no_kept_reply(server, tenant, method):
    made = Keyed(server, tenant)
    assert "gateway" in str(traces_of(server.settings.data_dir, made.word))
    ok(tenant.http.request(method, f"{made.path}/documents/{made.ids['document']}", json={"name": "b", "text": "Hi."}))
    ok(tenant.http.delete(f"{made.path}/intents/{made.ids['intent']}"))
    assert not [repeat for repeat in made.repeats() if made.word in repeat.text]
    assert "gateway" not in str(traces_of(server.settings.data_dir, made.word))


def test_a_reply_that_a_deletion_overtakes_is_not_kept(server, tenant, monkeypatch):
    collection, settle = Collection(tenant.http), replies.Replies.settle

    def delete_first(*arguments):
        (document,) = collection.get("/documents")["documents"]
        ok(tenant.http.delete(f"{collection.path}/documents/{document['id']}"))
        settle(*arguments)

    monkeypatch.setattr(replies.Replies, "settle", delete_first)
    first, second = (post(tenant.http, f"{collection.path}/documents", json={"name": "a", "text": "Hi."}) for _ in "12")
    assert (first.status_code, second.status_code) == (201, 404)


def test_a_deleted_tenants_name_is_in_no_kept_reply(server):
    name, tenants = "Kanzlei Müller", "/v1/admin/tenants"
    ok(post(server.admin, tenants, "a tenant", json={"name": name}))
    ok(post(server.admin, f"{tenants}/{name}/keys", "its key"))
    ok(server.admin.delete(f"{tenants}/{name}"))
    assert not traces_of(server.settings.data_dir, "Kanzlei")

"""Every operation, over REST and gRPC, with every key that must not open it."""

import grpc
import pytest
from fastapi.testclient import TestClient

from harness.support import KEY, Collection, client, ok, problem
from likewise.api.v1 import api_pb2 as pb
from likewise.paths import fill
from likewise_common.settings import Settings
from likewise_gateway.app import create_app, open_app
from likewise_gateway.gate.kinds import kind_of
from tests.gateway.support import ADMIN_KEY, API, furnish, refused

GRPC_STATUS = {401: grpc.StatusCode.UNAUTHENTICATED, 404: grpc.StatusCode.NOT_FOUND}


def valid_fields(operation, ids):
    """Those that the operation would accept from the owner of the ids, so that only the key can be at fault."""
    return {
        "create_document": {"name": "n", "text": "Hi."},
        "create_documents": {"documents": [{"name": "n", "text": "Hi."}]},
        "replace_document": {"name": "n", "text": "Hi."},
        "highlight_document": {"groups": [{"label": "Ferry", "sentences": [0]}]},
        "summarize_documents": {"documents": [ids["document"]]},
        "export_summary": {"inputs": {"documents": [ids["document"]]}},
        "add_feedback": {"accept_sentences": [{"document": ids["document"], "index": 0}]},
        "update_collection": {"name": "n"},
        "match_quotes": {"quotes": ["It rains."]},
        "update_example": {"add": [0]},
        "update_saved_example": {"add": [0]},
        "judge_sample": {"verdicts": [{"document": ids["document"], "right": True}]},
        "picture_of_page": {"page": 1, "sentences": [0]},
        "undo_round": {"revision": 2},
        "update_table": {"columns": [{"intent": ids["intent"]}]},
        "export_table": {"columns": [{"job": ids["job"]}]},
        "highlight_table": {"columns": [{"job": ids["job"]}]},
    }.get(operation.name, {})


@pytest.fixture(scope="module")
def owner(server):
    owner = server.tenant()
    owner.ids = furnish(owner)
    before = ok(owner.http.get(f"/v1/collections/{owner.ids['collection']}/documents"))
    yield owner
    assert ok(owner.http.get(f"/v1/collections/{owner.ids['collection']}/documents")) == before


@pytest.fixture(scope="module")
def stranger(server):
    stranger = server.tenant()
    stranger.ids = furnish(stranger)
    return stranger


@pytest.fixture(scope="module")
def revoked_key(server, owner):
    key = ok(server.admin.post(f"{owner.path}/keys"))
    with client(server.url, key["key"]) as http:
        ok(http.get("/v1/usage"))
    ok(server.admin.delete(f"{owner.path}/keys/{key['id']}"))
    return key["key"]


def test_the_table_of_operations_has_every_route_and_rpc(server):
    paths = ok(server.admin.get("/openapi.json"))["paths"]
    routes = {(method.upper(), path) for path in paths for method in paths[path]}
    assert routes - {(op.method, op.path) for op in API.operations} == {("GET", "/healthz"), ("GET", "/readyz")}
    (service,) = pb.DESCRIPTOR.services_by_name.values()
    assert set(service.methods_by_name) == {operation.rpc_name for operation in API.operations}


@pytest.mark.parametrize("operation", API.operations, ids=lambda operation: operation.name)
def test_it_refuses_no_key_a_revoked_key_and_another_tenant(server, operation, owner, stranger, revoked_key):
    names = [field.name for field in operation.path_fields]
    owners = {name: owner.ids[name] for name in names}  # a new kind of id must be added to furnish()
    is_admin = operation.path.startswith("/v1/admin/")
    attempts = [(None, owners, 401), (revoked_key, owners, 401), (owner.key if is_admin else ADMIN_KEY, owners, 401)]
    for start in range(is_admin, len(names)):  # the stranger's own ids lead to one that is not
        ids = owners | {name: stranger.ids[name] for name in names[:start]}
        attempts.append((ADMIN_KEY if is_admin else stranger.key, ids, 404))
    for key, ids, status in attempts:
        fields = valid_fields(operation, owner.ids | ids)
        query = {field.name: fields[field.name] for field in operation.query_fields if field.name in fields}
        body = {name: value for name, value in fields.items() if name not in query}
        headers = {"Authorization": f"Bearer {key}" if key else ""}
        reply = owner.http.request(
            operation.method, fill(operation.path, ids), params=query, json=body, headers=headers
        )
        with refused(GRPC_STATUS[status]) as raised:
            server.rpc(key, operation.rpc_name, **ids, **fields)
        assert raised.value.details() == problem(reply, status)


def test_a_body_cannot_name_another_tenants_ids(owner, stranger):
    own, theirs = Collection(stranger.http, stranger.ids["collection"]), owner.ids
    assert [c["id"] for c in ok(stranger.http.get("/v1/collections"))["collections"]] == [own.id]
    problem(own.post("/summaries", documents=[theirs["document"]]), 404)
    problem(own.post("/intents", examples=[{"document": theirs["document"], "sentences": [0]}]), 404)
    problem(own.post("/summaries", documents=[own.ids["note"]], intent=theirs["intent"]), 404)
    problem(own.post("/summaries", documents=[own.ids["note"]], intent=theirs["saved_intent"]), 404)
    problem(own.post("/jobs", intent=theirs["saved_intent"]), 404)
    problem(own.post("/jobs", intents=[stranger.ids["intent"], theirs["intent"]]), 404)
    problem(own.post("/table/export", columns=[{"job": theirs["job"]}]), 404)
    problem(own.http.patch(f"{own.path}/table", json={"columns": [{"intent": theirs["saved_intent"]}]}), 404)
    copied = {"examples": [{"document": theirs["document"], "sentences": [0]}]}
    problem(stranger.http.post("/v1/intents", json=copied), 404)
    assert [i["id"] for i in ok(stranger.http.get("/v1/intents"))["intents"]] == [stranger.ids["saved_intent"]]


def test_the_admin_api_is_shut_without_an_admin_key(http):
    for key in ("", "None", ADMIN_KEY):
        assert "Bearer" in problem(http.get("/v1/admin/tenants", headers={"Authorization": key}), 401)
    assert "LIKEWISE_ADMIN_KEY" in problem(http.get("/v1/admin/tenants"), 401)


def test_a_new_route_that_declares_nothing_is_guarded(tmp_path):
    nowhere = dict.fromkeys(["ingest", "topics", "intent"], grpc.insecure_channel(f"unix:{tmp_path}/none"))
    with open_app(Settings(data_dir=tmp_path, admin_key=ADMIN_KEY), nowhere, KEY) as app:
        for path in ("/v1/new", "/v1/admin/new"):
            app.get(path)(lambda: "secret")
        with TestClient(app) as http:
            statuses = {
                path: [
                    http.get(path, headers={"Authorization": f"Bearer {key}"}).status_code
                    for key in ("", KEY, ADMIN_KEY)
                ]
                for path in ("/v1/new", "/v1/admin/new")
            }
    assert statuses == {"/v1/new": [401, 200, 401], "/v1/admin/new": [401, 401, 200]}


def test_the_gate_finds_the_kind_that_a_route_declares():
    resources = create_app(on_demand=True).state.resources

    def kind(method, path):
        return kind_of(resources.route(method, path), method)

    assert kind("POST", "/v1/collections/import").max_bytes > kind("POST", "/v1/collections").max_bytes
    for method, path, is_solve, is_read in [
        ("POST", "summaries", True, True),
        ("GET", "topics", True, True),
        ("PATCH", "intents/int_1", True, False),
        ("GET", "intents/int_1", False, True),
        ("DELETE", "intents/int_1", False, False),
    ]:
        found = kind(method, f"/v1/collections/col_1/{path}")
        assert (found.is_solve, found.is_read) == (is_solve, is_read), (method, path)

"""Models of the user's choice, tried with tiny ones."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub.constants
import huggingface_hub.hf_api
import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from harness.support import Collection
from harness.tiny_models import WIDTH, WORDS, forward, write_json, write_model
from likewise_topics.runtime import Encoder, ModelError, Reranker, catalog, graph, progress
from tests.watching import texts_given, watched_server

TEXTS = ["a b c", "z", "h e l l o t h e r e"]
COMMIT = "c0" * 20


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


@pytest.fixture
def folder(tmp_path):
    return write_model(tmp_path / "mine")


def expected(folder, text):
    return forward(folder, load_file(folder / "model.safetensors"), text)


def assert_points_along(vector, direction):
    assert vector.astype(float) @ direction / np.linalg.norm(direction) > 0.998


def write_export(folder):
    """A lookup in a table, less the mean of the whole batch. Returns the table."""
    table = np.random.default_rng(1).normal(size=(len(WORDS), WIDTH)).astype(np.float32)
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["rows"]),
        helper.make_node("ReduceMean", ["rows"], ["mean"]),
        helper.make_node("Sub", ["rows", "mean"], ["last_hidden_state"]),
    ]
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
    output = helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, None)
    lookup = helper.make_graph(nodes, "lookup", [ids], [output], [numpy_helper.from_array(table, "table")])
    onnx.save(
        helper.make_model(lookup, opset_imports=[helper.make_opsetid("", 18)], ir_version=9), folder / "model.onnx"
    )
    return table


@pytest.mark.parametrize(
    ("kind", "dtype"), [("bert", np.float32), ("xlm-roberta", np.float16), ("bert", ml_dtypes.bfloat16)]
)
def test_safetensors_alone_give_the_models_own_vectors(tmp_path, kind, dtype):
    folder = write_model(tmp_path / "mine", kind, dtype=dtype)
    encoder = Encoder(str(folder))
    for text, vector in zip(TEXTS, encoder.encode(TEXTS), strict=True):
        assert_points_along(vector, expected(folder, text).mean(axis=0))
        assert np.array_equal(vector, encoder.encode([text])[0])


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_a_reranker_gives_the_models_own_logits_in_any_company(tmp_path, kind):
    folder = write_model(tmp_path / "mine", kind, labels=1)
    reranker = Reranker(str(folder))
    scores = reranker.scores("q r", TEXTS)
    assert scores == pytest.approx([expected(folder, ("q r", text)) for text in TEXTS], abs=0.05)
    assert scores.tolist() == [reranker.scores("q r", [text])[0] for text in TEXTS]
    assert reranker.scores("q r", []).shape == (0,)


def test_a_long_text_is_scored_by_its_best_window_and_a_long_query_is_read_whole(tmp_path):
    reranker = Reranker(str(write_model(tmp_path / "mine", labels=1)))
    start, end = "a b c " * 4, "x y z " * 4
    assert reranker.scores("q", [start + end, end + start]).tolist() == [reranker.scores("q", [start, end]).max()] * 2
    assert reranker.scores(start + end, ["q"]) == max(reranker.scores(query, ["q"]) for query in (start, end))


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode": "cls"}, lambda rows: rows[0]),
        ({"pooling_mode": ["max"]}, lambda rows: rows.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda rows: rows[-1]),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda rows: rows[0]),
        ({"pooling_mode_max_tokens": True}, lambda rows: rows.max(axis=0)),
    ],
)
def test_a_model_is_pooled_as_it_says_and_that_changes_its_name(folder, pooling, pool):
    name = Encoder(str(folder)).name
    write_json(folder / "1_Pooling/config.json", pooling)
    encoder = Encoder(str(folder))
    assert_points_along(encoder.encode(["a b c"])[0], pool(expected(folder, "a b c")))
    assert encoder.name != name


@pytest.mark.parametrize("name", ["e5-small-v2", "with-prompts"])
def test_queries_and_texts_get_the_models_own_prefixes(tmp_path, name):
    folder = write_model(tmp_path / name)
    if name == "with-prompts":
        prompts = {"query": "query: ", "document": "", "passage": "passage: "}
        write_json(folder / "config_sentence_transformers.json", {"prompts": prompts})
    encoder = Encoder(str(folder))
    assert_points_along(encoder.encode(["a"], as_query=True)[0], expected(folder, "query: a").mean(axis=0))
    assert_points_along(encoder.encode(["a"])[0], expected(folder, "passage: a").mean(axis=0))


def test_windows_have_the_models_length_and_each_has_the_prefix_which_pooling_may_leave_out(folder):
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 7, "do_lower_case": True})
    write_json(folder / "config_sentence_transformers.json", {"prompts": {"document": "passage: "}})
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": "mean", "include_prompt": False})
    means = [expected(folder, f"passage: {part}")[3:].mean(axis=0) for part in ("a b c", "x y z")]
    assert_points_along(Encoder(str(folder)).encode(["A B C X Y Z"])[0], sum(m / np.linalg.norm(m) for m in means))


def test_another_architecture_runs_from_its_export_one_text_at_a_time(tmp_path):
    folder = write_model(tmp_path / "mine", "mpnet")
    rows = write_export(folder)[[WORDS.index(word) for word in ("[CLS]", "z", "[SEP]")]]
    encoder = Encoder(str(folder))
    assert_points_along(encoder.encode(["z"])[0], (rows - rows.mean()).mean(axis=0))
    assert np.array_equal(encoder.encode(TEXTS)[1], encoder.encode(["z"])[0])


DENSE = [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer.json"),
        (lambda folder: (folder / "model.safetensors").unlink(), "no model.safetensors, and it has no ONNX export"),
        (lambda folder: (folder / "model.safetensors").write_text("cut short"), "its files are whole"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json is not JSON"),
        (lambda folder: write_model(folder, "mpnet"), "model_type is mpnet"),
        (lambda folder: write_model(folder, hidden_act="relu"), "hidden_act is relu"),
        (lambda folder: write_json(folder / "1_Pooling/config.json", {"pooling_mode": ["cls", "max"]}), "cls and max"),
        (lambda folder: write_json(folder / "modules.json", DENSE), "has a Dense module"),
        (lambda folder: [write_json(folder / "modules.json", DENSE), write_export(folder)], "leaves out its Dense"),
    ],
)
def test_what_cannot_be_honoured_is_refused_and_leaves_nothing_behind(folder, cache, spoil, cause):
    spoil(folder)
    with pytest.raises(ModelError, match=cause):
        Encoder(str(folder)).encode(TEXTS)
    assert not list(cache.glob("likewise/models/*/"))


@pytest.mark.parametrize(("labels", "cause"), [(0, "lacks pooler"), (3, "gives 3 numbers")])
def test_an_encoder_or_a_classifier_is_no_reranker(tmp_path, labels, cause):
    with pytest.raises(ModelError, match=cause):
        Reranker(str(write_model(tmp_path / "mine", labels=labels))).scores("q", TEXTS)


def test_many_who_start_at_once_convert_once(folder, monkeypatch):
    conversions, convert = [], graph.convert
    monkeypatch.setattr(graph, "convert", lambda *arguments: conversions.append(convert(*arguments)))
    encoders = [Encoder(str(folder)), Encoder(str(folder))] * 2
    with ThreadPoolExecutor(4) as threads:
        results = set(threads.map(lambda encoder: encoder.encode(TEXTS).tobytes(), encoders))
    assert (len(conversions), len(results)) == (1, 1)


def test_a_cache_that_cannot_be_written_only_costs_time(folder, cache, caplog, monkeypatch):
    monkeypatch.setattr(progress.logger, "propagate", True)
    cache.write_text("a file is in the way")
    assert Encoder(str(folder)).encode(TEXTS).shape == (3, WIDTH)
    assert "cannot be written" in caplog.text


def test_another_encoder_encodes_the_stored_documents_again(folder, tmp_path):
    sentences, id_ = ["The ferry is cancelled.", "No boat sails today."], None
    for name, choice in (("mine", folder), ("other", write_model(tmp_path / "other", "roberta"))):
        with watched_server(tmp_path / "data", encoder=str(choice)) as server:
            collection, encoded = Collection(server.http, id_), texts_given(server.models.encoder, "encode")
            id_ = collection.id
            collection.add("note", sentences=sentences)
            assert collection.summarize("note", method="centroid")["sentences"]
            assert (server.models.encoder.name.partition("@")[0], encoded) == (name, [sentences])


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves `folder` under any name, or answers `hub.status` to the paths that hold `hub.refused`."""
    hub = SimpleNamespace(status=200, refused="", asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.asked.append(self.path)
            if self.path.startswith("/api/"):
                files = [{"rfilename": file.name} for file in folder.iterdir()]
                body = json.dumps({"id": "mine/encoder", "sha": COMMIT, "siblings": files}).encode()
            else:
                body = (folder / self.path.rpartition("/")[2]).read_bytes()
            self.send_response(hub.status if hub.refused in self.path else 200)
            for header in (("Content-Length", len(body)), ("ETag", f"{hash(body):x}"), ("X-Repo-Commit", COMMIT)):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, constants = f"http://127.0.0.1:{server.server_port}", huggingface_hub.constants
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield hub
        server.shutdown()


def test_a_hub_model_shows_its_progress_and_then_needs_neither_the_hub_nor_its_files(
    hub, folder, tmp_path, monkeypatch
):
    reports = []
    monkeypatch.setattr(progress.Report, "downloaded", lambda _, done, total: reports.append((done, total)))
    first = Encoder("mine/encoder")
    assert np.array_equal(first.encode(TEXTS), Encoder(str(folder)).encode(TEXTS))
    assert reports[-1][0] == reports[-1][1] > 0
    shutil.rmtree(tmp_path / "hub")
    hub.asked.clear()
    again = Encoder("mine/encoder")
    assert np.array_equal(again.encode(TEXTS), first.encode(TEXTS))
    assert (again.name, hub.asked) == (first.name, [])


def test_files_in_the_hubs_cache_serve_without_the_hub(hub, cache, monkeypatch):
    name = Encoder("mine/encoder").name
    shutil.rmtree(cache)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert Encoder("mine/encoder").name == name


@pytest.mark.parametrize("refused", ["", "safetensors"])
@pytest.mark.parametrize(
    ("status", "remedy"), [(403, r"refused it \(403\).*HF_TOKEN"), (404, r"\(404\). Check the name")]
)
def test_a_refused_download_says_so_and_can_be_tried_again(hub, refused, status, remedy):
    hub.status, hub.refused, encoder = status, refused, Encoder("mine/encoder")
    with pytest.raises(ModelError, match=f"mine/encoder could not be downloaded.*{remedy}"):
        encoder.encode(TEXTS)
    hub.status = 200
    assert encoder.encode(TEXTS).shape == (3, WIDTH)


def test_the_catalogs_models_have_names_without_files_and_say_what_to_do_without_a_network(hub, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert Reranker().name.startswith(f"{catalog.RERANKER}@")
    with pytest.raises(ModelError, match=r"cannot be reached.*likewise models fetch"):
        Reranker().scores("q", TEXTS)


def test_a_mistyped_folder_is_not_looked_for_on_the_hub(hub, tmp_path):
    with pytest.raises(ModelError, match="neither a folder nor a name"):
        Encoder(str(tmp_path / "mien")).fetch()
    assert not hub.asked

import json

import huggingface_hub
import numpy as np
import pytest

from harness.support import KEY, Collection, client
from likewise_cli.embedded import run_embedded
from likewise_common.errors import UnavailableError
from likewise_common.settings import Settings
from likewise_topics.encoder import Encoder
from likewise_topics.encoder_files import DEFAULT_NAME, REPOSITORY, default_files

SENTENCES = ["The ferry is cancelled.", "No boat sails today.", "Interest rates rose."]


@pytest.fixture
def folder(tmp_path):
    """The default model's files, to be pooled in another way."""
    files, folder = default_files(), tmp_path / "mine"
    (folder / "1_Pooling").mkdir(parents=True)
    (folder / "model.onnx").symlink_to(files.model.resolve())
    (folder / "tokenizer.json").symlink_to(files.tokenizer.resolve())
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    return folder


def test_a_model_is_taken_by_its_hub_name_and_once_cached_without_asking_the_hub(tmp_path, monkeypatch):
    files, expected, cached = default_files(), Encoder().encode(SENTENCES), tmp_path / "models--mine--encoder"
    for name in (".no_exist/0/onnx/model_quantized.onnx_data", ".no_exist/0/1_Pooling/config.json", "refs/main"):
        (cached / name).parent.mkdir(parents=True)
        (cached / name).write_text("0")
    (cached / "snapshots").mkdir()
    (cached / "snapshots/0").symlink_to(files.tokenizer.parent)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("the hub was asked"))
    chosen = Encoder("mine/encoder")
    assert chosen.name.startswith("mine/encoder@")
    assert np.array_equal(chosen.encode(SENTENCES), expected)


def test_a_folders_model_is_pooled_as_it_says_and_named_by_its_files(folder):
    chosen = Encoder(str(folder))
    vectors = chosen.encode(SENTENCES).astype(float)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
    assert not np.allclose(vectors, Encoder().encode(SENTENCES), atol=0.02)
    (folder / "1_Pooling/config.json").unlink()
    assert len({DEFAULT_NAME, chosen.name, Encoder(str(folder)).name}) == 3


def test_a_folder_that_lacks_a_file_is_refused_at_once(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(UnavailableError, match=r"LIKEWISE_ENCODER names .* no tokenizer\.json"):
        Encoder(str(folder))


def test_another_encoder_analyzes_the_stored_documents_again(folder, tmp_path, monkeypatch):
    used, encode, id_ = [], Encoder.encode, None
    monkeypatch.setattr(Encoder, "encode", lambda self, *rest: used.append(self.name) or encode(self, *rest))
    for choice in (None, str(folder)):
        with (
            run_embedded(Settings(data_dir=tmp_path / "data", api_key=KEY, encoder=choice)) as url,
            client(url) as http,
        ):
            collection = Collection(http, id_)
            id_ = collection.id
            collection.add("note", sentences=SENTENCES)
            assert collection.wait()["state"] == "ready"
    assert [name.partition("@")[0] for name in used] == [REPOSITORY, "mine"]

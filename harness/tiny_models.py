"""Transformers of a few thousand weights, and a plain forward pass to check the runtime against."""

import json

import numpy as np
from safetensors.numpy import save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "query", "passage", ":", *"abcdefghijklmnopqrstuvwxyz"]
WIDTH, LAYERS, POSITIONS = 24, 2, 18


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def write_model(folder, kind="bert", labels=0, dtype=np.float32, **changes):
    """A reranker if it has labels, and otherwise an encoder. Its words are single letters."""
    chance, is_bert = np.random.default_rng(0), kind == "bert"
    config = {"model_type": kind, "num_hidden_layers": LAYERS, "num_attention_heads": 3, "layer_norm_eps": 1e-5}
    write_json(folder / "config.json", config | {"max_position_embeddings": POSITIONS, "pad_token_id": 1} | changes)
    write_json(folder / "tokenizer.json", _tokenizer())
    tables = {"word": len(WORDS), "position": POSITIONS, "token_type": 2 if is_bert else 1}
    weights = {f"embeddings.{name}_embeddings.weight": chance.normal(size=(n, WIDTH)) for name, n in tables.items()}

    def add(name, *shape):
        weights[f"{name}.weight"] = chance.normal(len(shape) == 1, 0.2, shape)
        weights[f"{name}.bias"] = chance.normal(0, 0.2, shape[0])

    add("embeddings.LayerNorm", WIDTH)
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            add(f"{layer}.attention.{part}", WIDTH, WIDTH)
        add(f"{layer}.attention.output.LayerNorm", WIDTH)
        add(f"{layer}.intermediate.dense", 50, WIDTH)
        add(f"{layer}.output.dense", WIDTH, 50)
        add(f"{layer}.output.LayerNorm", WIDTH)
    if labels:
        weights = {f"{'bert' if is_bert else 'roberta'}.{name}": value for name, value in weights.items()}
        add("bert.pooler.dense" if is_bert else "classifier.dense", WIDTH, WIDTH)
        add("classifier" if is_bert else "classifier.out_proj", labels, WIDTH)
    save_file({name: value.astype(dtype) for name, value in weights.items()}, folder / "model.safetensors")
    return folder


def _tokenizer():
    def special(word, type_):
        return {"SpecialToken": {"id": word, "type_id": type_}}

    single = [special("[CLS]", 0), {"Sequence": {"id": "A", "type_id": 0}}, special("[SEP]", 0)]
    specials = {word: {"id": word, "ids": [WORDS.index(word)], "tokens": [word]} for word in ("[CLS]", "[SEP]")}
    vocabulary = {word: id_ for id_, word in enumerate(WORDS)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": single,
            "pair": [*single, {"Sequence": {"id": "B", "type_id": 1}}, special("[SEP]", 1)],
            "special_tokens": specials,
        },
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }


def forward(folder, weights, text):
    """In floating point, as Transformers does it: a row for each token of a text, or the logit of a pair."""
    config = json.loads((folder / "config.json").read_text())
    is_bert = config["model_type"] == "bert"
    weights = {name.removeprefix("bert.").removeprefix("roberta."): value for name, value in weights.items()}
    tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).compile().encode(text, padding=None)

    def linear(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(rows, name):
        rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + config["layer_norm_eps"])
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def by_head(rows):
        return rows.reshape(len(rows), config["num_attention_heads"], -1).swapaxes(0, 1)

    rows = weights["embeddings.word_embeddings.weight"][tokens.ids].astype(np.float32)
    rows += weights["embeddings.position_embeddings.weight"][np.arange(len(rows)) + (0 if is_bert else 2)]
    rows += weights["embeddings.token_type_embeddings.weight"][tokens.type_ids if is_bert else 0]
    rows = norm(rows, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        query, key, value = (by_head(linear(rows, f"{layer}.attention.self.{p}")) for p in ("query", "key", "value"))
        attended = softmax(query @ key.swapaxes(1, 2) / query.shape[2] ** 0.5, axis=2) @ value
        attended = linear(attended.swapaxes(0, 1).reshape(rows.shape), f"{layer}.attention.output.dense")
        rows = norm(rows + attended, f"{layer}.attention.output")
        wide = linear(rows, f"{layer}.intermediate.dense")
        rows = norm(rows + linear(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
    if isinstance(text, str):
        return rows
    pooler, classifier = ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
    return linear(np.tanh(linear(rows[0], pooler)), classifier)[0]

"""The models that Likewise chooses by itself, each at a fixed revision."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

ENCODER = "Xenova/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


@dataclass(frozen=True)
class Pinned:
    revision: str
    weights: str = "model.safetensors"
    files: tuple[str, ...] = ("config.json", "tokenizer.json")
    # The contents of JSON files that are not downloaded, by their names.
    stated: Mapping[str, Any] = field(default_factory=dict)


PINNED = {
    # This export holds the weights in a quarter of the original's size, but not Sentence Transformers' settings.
    ENCODER: Pinned(
        "751bff37182d3f1213fa05d7196b954e230abad9",
        weights="onnx/model_quantized.onnx",
        files=("tokenizer.json",),
        stated={
            "config.json": {"model_type": "bert", "num_hidden_layers": 6, "num_attention_heads": 12},
            "sentence_bert_config.json": {"max_seq_length": 256},
        },
    ),
    RERANKER: Pinned("233902d25c440f23af6f7d6e94d2946bac0bee0a"),
    MULTILINGUAL_ENCODER: Pinned(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        files=("config.json", "tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json"),
    ),
    MULTILINGUAL_RERANKER: Pinned("1427fd652930e4ba29e8149678df786c240d8825"),
}

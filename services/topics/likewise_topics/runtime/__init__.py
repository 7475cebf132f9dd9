"""Runs pretrained encoders and rerankers with ONNX Runtime. docs/models.md describes it for users.

A model is found (`sources`), read (`recipe`, `weights`) and converted (`graph`) once, into a folder of the cache
(`preparing`). From then on only that folder is opened (`tokens`, `network`).
"""

from likewise_common.errors import ModelError
from likewise_topics.runtime import catalog
from likewise_topics.runtime.encoder import Encoder
from likewise_topics.runtime.network import Spread, in_turn
from likewise_topics.runtime.reranker import Reranker
from likewise_topics.runtime.static import Static

__all__ = ["Encoder", "ModelError", "Reranker", "Spread", "Static", "catalog", "in_turn"]

"""How a model wants to be run, as Transformers and Sentence Transformers write it down."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from likewise_topics.runtime.sources import EXPORTS, SAFETENSORS, TOKENIZER, Source

Role = Literal["encoder", "reranker"]

# Attention takes memory by the square of the length. Longer texts are read in windows.
MAX_TOKENS = 512

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_POOLINGS = ("mean", "mean_sqrt_len_tokens", "cls", "max", "lasttoken")
_OLDER_POOLING_NAMES = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}
# These models were trained with prefixes, which only their cards mention.
_E5 = re.compile(r"\be5-(small|base|large)(?!.*instruct)", re.IGNORECASE)


@dataclass(frozen=True)
class Recipe:
    weights: str  # the file's name
    is_converted: bool  # to our own graph; otherwise the file is an ONNX export that runs as it is
    max_tokens: int
    has_token_types: bool
    lowercases: bool = False
    pooling: str = "mean"
    pools_prefix: bool = True
    query_prefix: str = ""
    text_prefix: str = ""
    unknown_module: str | None = None  # a step that only the export itself can take


def read_recipe(source: Source, role: Role, pinned_weights: str | None = None) -> Recipe:
    if not source.has(TOKENIZER):
        raise source.unusable(f"it has no {TOKENIZER}")
    config, settings = source.json("config.json"), source.json("sentence_bert_config.json")
    modules = {module["type"].rpartition(".")[2]: module["path"] for module in source.json("modules.json")}
    unknown_module = min(modules.keys() - {"Transformer", "Pooling", "Normalize"}, default=None)
    obstacle = _obstacle_to_converting(source, config, unknown_module)
    weights = pinned_weights or (next(filter(source.has, EXPORTS), None) if obstacle else SAFETENSORS)
    if not weights:
        raise source.unusable(f"{obstacle}, and it has no ONNX export (model.onnx or onnx/model.onnx)")
    pooling = source.json(f"{modules.get('Pooling', '1_Pooling')}/config.json")
    query_prefix, text_prefix = _prefixes(source, config, role)
    return Recipe(
        weights=weights,
        is_converted=bool(pinned_weights) or not obstacle,
        max_tokens=_max_tokens(source, config, settings),
        has_token_types=config.get("model_type") not in _ROBERTAS,
        lowercases=bool(settings.get("do_lower_case")),
        pooling=_pooling(source, pooling),
        pools_prefix=pooling.get("include_prompt", True),
        query_prefix=query_prefix,
        text_prefix=text_prefix,
        unknown_module=unknown_module,
    )


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa counts positions from after its padding token's id."""
    return int(config.get("pad_token_id", 1)) + 1 if config.get("model_type") in _ROBERTAS else 0


def _obstacle_to_converting(source: Source, config: dict[str, Any], unknown_module: str | None) -> str | None:
    if not source.has(SAFETENSORS):
        return f"it has no {SAFETENSORS}"
    if unknown_module:
        return f"it has a {unknown_module} module"
    if config.get("model_type") not in ("bert", *_ROBERTAS):
        return f"its model_type is {config.get('model_type')}, not BERT or RoBERTa"
    usual = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False, "auto_map": None}
    return next(
        (f"its {key} is {config[key]}" for key, value in usual.items() if config.get(key, value) != value), None
    )


def _max_tokens(source: Source, config: dict[str, Any], settings: dict[str, Any]) -> int:
    stated = settings.get("max_seq_length") or source.json("tokenizer_config.json").get("model_max_length")
    positions = config.get("max_position_embeddings", MAX_TOKENS + first_position(config)) - first_position(config)
    return int(min(stated or MAX_TOKENS, positions, MAX_TOKENS))


def _pooling(source: Source, config: dict[str, Any]) -> str:
    flagged = [
        key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on
    ]
    stated = config.get("pooling_mode") or [_OLDER_POOLING_NAMES.get(name, name) for name in flagged] or "mean"
    pooling = stated if isinstance(stated, str) else " and ".join(stated)
    if pooling not in _POOLINGS:
        raise source.unusable(f"it pools by {pooling}")
    return pooling


def _prefixes(source: Source, config: dict[str, Any], role: Role) -> tuple[str, str]:
    """For a query, and for any other text."""
    settings = source.json("config_sentence_transformers.json")
    prompts = {name: prompt for name, prompt in (settings.get("prompts") or {}).items() if prompt}
    default = prompts.get(settings.get("default_prompt_name"), "")
    if role == "reranker":
        return default, ""
    if not prompts and _E5.search(f"{source.label} {config.get('_name_or_path')}"):
        return "query: ", "passage: "
    for_text = next((prompts[name] for name in ("document", "passage", "corpus") if name in prompts), default)
    return prompts.get("query", default), for_text

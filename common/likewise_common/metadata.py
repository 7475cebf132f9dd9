"""A document's metadata: the caller's own JSON object, which the services keep as text and never look into."""

import json
from collections.abc import Mapping
from typing import Any

from likewise_common.limits import MAX_METADATA_BYTES, MAX_METADATA_DEPTH

Metadata = Mapping[str, Any]


def dumped(metadata: Metadata | None) -> str:
    """Empty for none. Raises ValueError for what could not be given back, as JSON or in a gRPC Struct."""
    if not metadata:
        return ""
    _check(metadata, 1)
    text = json.dumps(metadata, ensure_ascii=False, separators=(",", ":"))
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise ValueError("The metadata has half of a surrogate pair, which is no character") from None
    if size > MAX_METADATA_BYTES:
        raise ValueError(f"The metadata is over the limit of {MAX_METADATA_BYTES // 2**10} KB")
    return text


def loaded(text: str) -> dict[str, Any]:
    return dict(json.loads(text)) if text else {}


def _check(value: object, depth: int) -> None:
    if isinstance(value, Mapping | list):
        if depth > MAX_METADATA_DEPTH:
            raise ValueError(f"The metadata is nested over {MAX_METADATA_DEPTH} levels deep")
        for inner in value.values() if isinstance(value, Mapping) else value:
            _check(inner, depth + 1)
    elif isinstance(value, int | float) and not abs(value) < 1e308:
        raise ValueError("The metadata has a number that is too large, or is not a number")

"""What the gate must know of a call before it is routed."""

import re
from typing import NamedTuple

from likewise_common.limits import MAX_REQUEST_BYTES

MAX_IMPORT_BYTES = 2**30

_C = "/v1/collections/[^/]+"
_SUMMARY = re.compile(rf"POST (/v1/summarize|{_C}/summaries)")
_IMPORT = re.compile("POST /v1/collections/import")
_WAITS_FOR_ANALYSIS = re.compile(
    rf"\w+ {_C}/(topics|intents/[^/]+/report)|(POST|PATCH) {_C}/(intents.*|jobs)|DELETE {_C}/intents/[^/]+/feedback.*"
)


class Kind(NamedTuple):
    is_admin: bool
    is_solve: bool  # it may take minutes, and counts as one of the tenant's concurrent solves
    is_read: bool  # it changes nothing, so it may be dropped when its caller leaves
    takes_idempotency_key: bool
    max_bytes: int


def kind_of(method: str, path: str) -> Kind:
    call = f"{method} {path}"
    is_summary, is_import = bool(_SUMMARY.fullmatch(call)), bool(_IMPORT.fullmatch(call))
    return Kind(
        is_admin=path.startswith("/v1/admin"),
        is_solve=is_summary or is_import or bool(_WAITS_FOR_ANALYSIS.fullmatch(call)),
        is_read=is_summary or method == "GET",
        takes_idempotency_key=method != "GET" and not is_summary,
        max_bytes=MAX_IMPORT_BYTES if is_import else MAX_REQUEST_BYTES,
    )

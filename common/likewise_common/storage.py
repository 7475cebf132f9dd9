"""What a tenant is told when its storage is full."""

from likewise.v1.types_pb2 import StorageLimit
from likewise_common.errors import StorageFullError

_MB = 2**20


def does_not_fit(what: str, limit: StorageLimit) -> StorageFullError:
    largest = sorted(limit.stored.sizes.items(), key=lambda item: (-item[1], item[0]))
    # Less than a hundredth of the limit is not worth deleting.
    uses = [f"{kind.replace('_', ' ')} {size / _MB:,.2f} MB" for kind, size in largest if size > limit.size / 100]
    in_use = f" (in use: {', '.join(uses)})" if uses else ""
    return StorageFullError(
        f"{what} does not fit in the tenant's {limit.size // _MB:,} MB of storage{in_use}. "
        "Delete something, or ask for a higher limit."
    )

"""An intent's home is the collection that holds its examples' documents and its topic model.

A saved intent has a home of its own, under the intent's id. No list shows it, and no route reaches it as a collection.
"""

from likewise.v1.types_pb2 import CollectionRef

PREFIX = "int_"


def own_home(tenant: str, intent: str) -> CollectionRef:
    return CollectionRef(tenant=tenant, id=intent)


def is_saved(home: str) -> bool:
    """Whether the collection of this id is a saved intent's own."""
    return home.startswith(PREFIX)

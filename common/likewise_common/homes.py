"""An intent's home is the collection that holds its examples' documents and its topic model.

A saved intent has a home of its own, under the intent's id. No list shows it, and no route reaches it as a collection.
"""

from likewise.v1.intent_pb2 import Intent
from likewise.v1.types_pb2 import CollectionRef

PREFIX = "int_"


def own_home(tenant: str, intent: str) -> CollectionRef:
    return CollectionRef(tenant=tenant, id=intent)


def is_saved(home: str) -> bool:
    """Whether the collection of this id is a saved intent's own."""
    return home.startswith(PREFIX)


def model_home(collection: CollectionRef, intent: Intent) -> CollectionRef:
    """Whose topic model a summary uses: an intent takes its own along, if it has examples or has pinned one."""
    brings_own = intent.examples or intent.topic_model
    return CollectionRef(tenant=collection.tenant, id=intent.home) if brings_own else collection

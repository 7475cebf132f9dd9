"""The tables that the gateway owns."""

from importlib import import_module
from typing import cast

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import Insert

metadata = sa.MetaData()

tenants = sa.Table(
    "gateway_tenants",
    metadata,
    # The services know a tenant by this id alone, so a name used again inherits nothing.
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("name", sa.String),  # null once deleted
    sa.Column("created_at", sa.String, nullable=False),
    sa.Column("deleted_at", sa.Double),
    # Its own limits. Null stands for the default.
    sa.Column("requests_per_minute", sa.Integer),
    sa.Column("storage_mb", sa.Integer),
    sa.Column("concurrent_solves", sa.Integer),
    sa.UniqueConstraint("name", name="gateway_tenants_once"),
)

keys = sa.Table(
    "gateway_keys",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("tenant", sa.String, nullable=False),
    sa.Column("key_hash", sa.String, nullable=False),
    sa.Column("created_at", sa.String, nullable=False),
    sa.UniqueConstraint("key_hash", name="gateway_keys_once"),
)

usage = sa.Table(
    "gateway_usage",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("day", sa.String, primary_key=True),
    sa.Column("counter", sa.String, primary_key=True),
    sa.Column("count", sa.BigInteger, nullable=False),
)

# One row for each Idempotency-Key.
replies = sa.Table(
    "gateway_replies",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("key_hash", sa.String, primary_key=True),
    sa.Column("request_hash", sa.String, nullable=False),
    sa.Column("token", sa.String, nullable=False),
    sa.Column("collection", sa.String, nullable=False),
    sa.Column("expires_at", sa.Double, nullable=False),
    sa.Column("held_until", sa.Double, nullable=False),  # by an attempt under way
    sa.Column("status", sa.Integer),  # null until an attempt succeeds
    sa.Column("body", sa.LargeBinary),  # null again once something that it names is deleted
    sa.Column("deleted_meanwhile", sa.String, nullable=False, server_default=""),  # while an attempt is under way
    sa.Index("gateway_replies_by_collection", "tenant", "collection"),
    sa.Index("gateway_replies_by_expiry", "expires_at"),
)

# What counts as a tenant's storage, by kind. Its usage is the operator's record, which it cannot delete.
COUNTED = {"keys": [keys], "replies": [replies]}


def upsert(connection: sa.Connection, table: sa.Table) -> Insert:
    """An insert that can say what to do on a conflict, which standard SQL cannot. Both dialects say it alike."""
    return cast(Insert, import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table))

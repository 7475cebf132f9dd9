"""Tenants, their keys and usage, and the replies to repeat."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "gateway_tenants",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("name", sa.String),
        sa.Column("created_at", sa.String, nullable=False),
        sa.Column("deleted_at", sa.Double),
        sa.Column("requests_per_minute", sa.Integer),
        sa.Column("storage_mb", sa.Integer),
        sa.Column("concurrent_solves", sa.Integer),
        sa.UniqueConstraint("name", name="gateway_tenants_once"),
    )
    op.create_table(
        "gateway_keys",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("key_hash", sa.String, nullable=False),
        sa.Column("created_at", sa.String, nullable=False),
        sa.UniqueConstraint("key_hash", name="gateway_keys_once"),
    )
    op.create_table(
        "gateway_usage",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("day", sa.String, primary_key=True),
        sa.Column("counter", sa.String, primary_key=True),
        sa.Column("count", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "gateway_replies",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("key_hash", sa.String, primary_key=True),
        sa.Column("request_hash", sa.String, nullable=False),
        sa.Column("token", sa.String, nullable=False),
        sa.Column("collection", sa.String, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("status", sa.Integer),
        sa.Column("body", sa.LargeBinary),
        sa.Index("gateway_replies_by_expiry", "expires_at"),
    )

"""Scans that are being read, and their parts."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "ingest_scans",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("pages_read", sa.Integer, nullable=False),
        sa.Column("document", sa.String),
        sa.Column("status", sa.Integer),
        sa.Column("reason", sa.String),
        sa.Column("created_at", sa.String, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("holder", sa.String, nullable=False),
        sa.Column("lapses_at", sa.Double, nullable=False),
        sa.Column("request_hash", sa.String, nullable=False),
        sa.Column("page_numbers", sa.JSON, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection"], ["ingest_collections.tenant", "ingest_collections.id"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "document"],
            ["ingest_documents.tenant", "ingest_documents.collection", "ingest_documents.id"],
            ondelete="CASCADE",
        ),
    )
    op.create_table(
        "ingest_scan_parts",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("scan", sa.String, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "scan"],
            ["ingest_scans.tenant", "ingest_scans.collection", "ingest_scans.id"],
            ondelete="CASCADE",
        ),
    )

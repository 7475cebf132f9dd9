"""Which sentences are highlighted in each document's file."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "ingest_highlights",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("document", sa.String, primary_key=True),
        sa.Column("sentences", sa.JSON, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "document"],
            ["ingest_documents.tenant", "ingest_documents.collection", "ingest_documents.id"],
            ondelete="CASCADE",
        ),
    )

"""The caller's own JSON for each document."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "ingest_metadata",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("document", sa.String, primary_key=True),
        sa.Column("text", sa.String, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "document"],
            ["ingest_documents.tenant", "ingest_documents.collection", "ingest_documents.id"],
            ondelete="CASCADE",
        ),
    )

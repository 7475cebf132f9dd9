"""The uploaded file and the warnings of each document. Documents from before have no row."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "ingest_uploads",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("document", sa.String, primary_key=True),
        sa.Column("upload_hash", sa.String, nullable=False),
        sa.Column("warnings", sa.JSON, nullable=False),
        sa.Column("has_original", sa.Boolean, nullable=False),
        sa.Column("original", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "document"],
            ["ingest_documents.tenant", "ingest_documents.collection", "ingest_documents.id"],
            ondelete="CASCADE",
        ),
    )

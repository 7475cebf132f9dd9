"""An index that finds a deleted document's results without going through its jobs' others."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_index("ix_job_documents_document", "job_documents", ["tenant", "collection", "job", "document"])

"""A job's intents may be at home in other collections, so they get a table of their own."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("CREATE TABLE old_jobs AS SELECT tenant, collection, id, intent, examples FROM jobs")
    # SQLite drops columns by making the table anew, and the old one would take its documents' rows with it.
    is_rebuilt = op.get_bind().dialect.name == "sqlite"
    if is_rebuilt:
        op.execute("CREATE TABLE old_job_documents AS SELECT * FROM job_documents")
        op.execute("DELETE FROM job_documents")
    with op.batch_alter_table("jobs") as jobs:
        for column in ("intent", "revision", "examples"):
            jobs.drop_column(column)
    if is_rebuilt:
        op.execute("INSERT INTO job_documents SELECT * FROM old_job_documents")
        op.drop_table("old_job_documents")
    op.create_table(
        "job_intents",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("job", sa.String, primary_key=True),
        sa.Column("intent", sa.String, primary_key=True),
        sa.Column("home", sa.String, nullable=False),
        sa.Column("examples", sa.JSON, nullable=False),
        sa.Column("checked", sa.Integer, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "job"], ["jobs.tenant", "jobs.collection", "jobs.id"], ondelete="CASCADE"
        ),
    )
    op.create_index("ix_job_intents_home", "job_intents", ["tenant", "home"])
    op.execute(
        "INSERT INTO job_intents (tenant, collection, job, intent, home, examples, checked) "
        "SELECT tenant, collection, id, intent, collection, examples, 0 FROM old_jobs WHERE intent IS NOT NULL"
    )
    op.drop_table("old_jobs")
    op.create_index("ix_intent_revisions_id", "intent_revisions", ["tenant", "id"])

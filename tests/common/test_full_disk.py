import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness.disk import on_small_disk
from harness.support import ROOT, environment
from likewise_common.database import open_database
from likewise_common.database.postgres import migrate
from likewise_common.errors import DiskFullError
from likewise_common.settings import Settings


@pytest.mark.parametrize("scenario", ["work_stalls_and_finishes", "a_database_starts_and_deletes"])
def test_on_a_full_disk(tmp_path, scenario):
    command = [*on_small_disk(tmp_path, 64), sys.executable, Path(__file__).with_name("full_disk.py"), scenario]
    done = subprocess.run([*command, tmp_path], env=environment(PYTHONPATH=str(ROOT)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "ERROR:likewise:The server's disk is full" in done.stderr


def test_a_file_from_before_is_made_able_to_shrink(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with open_database(settings, "ingest"), closing(sqlite3.connect(tmp_path / "ingest.sqlite")) as file:
        file.executescript("PRAGMA auto_vacuum=NONE; VACUUM")
        assert file.execute("PRAGMA auto_vacuum").fetchone() == (0,)
    with open_database(settings, "ingest") as database, database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() == 2


def test_postgres_names_a_full_disk_too(postgres):
    migrate(settings := Settings(database_url=postgres.create_database("full_disk")), "ingest")
    with open_database(settings, "ingest") as database:
        assert database.shortage.reason is None
        with pytest.raises(DiskFullError), database.writing() as connection:
            connection.exec_driver_sql("DO $$ BEGIN RAISE disk_full; END $$")
        assert "disk is full" in database.shortage.reason

"""The Alembic migrations in each service's package."""

import sqlalchemy as sa
from alembic.config import Config
from alembic.operations import Operations
from alembic.runtime.environment import EnvironmentContext
from alembic.script import ScriptDirectory

from likewise_common.errors import UnavailableError


class Schema:
    def __init__(self, connection: sa.Connection, service: str) -> None:
        config = Config()
        config.set_main_option("script_location", f"likewise_{service}:migrations")
        scripts = ScriptDirectory.from_config(config)
        environment = EnvironmentContext(config, scripts, fn=lambda found, _: scripts._upgrade_revs("head", found))
        environment.configure(connection, version_table=f"{service}_alembic_version")
        self._context = environment.get_context()
        self.found, self.wanted = self._context.get_current_revision(), scripts.get_current_head()
        if self.found and self.found not in {script.revision for script in scripts.walk_revisions()}:
            raise UnavailableError(f"The {service} data was written by a newer Likewise. Upgrade, or use other data.")

    def upgrade(self) -> None:
        with Operations.context(self._context):
            self._context.run_migrations()

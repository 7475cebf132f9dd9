"""What each tenant has used, by day."""

import threading
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa

from likewise_common.database import Database, now
from likewise_common.errors import DiskFullError
from likewise_gateway.tables import tenants, upsert, usage

SAVE_EVERY_S = 2
REFUSED = "refused"


class Count(NamedTuple):
    day: str
    counter: str
    total: int


class Usage:
    """Counts gather in memory, so that a request costs no write of its own."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved = Counter[tuple[str, str, str]]()
        self._counting = threading.Lock()
        self._saving = threading.Lock()

    def count(self, tenant: str, counter: str, amount: int = 1) -> None:
        with self._counting:
            self._unsaved[tenant, now()[:10], counter] += amount

    def save(self) -> None:
        with self._saving:
            with self._counting:
                counts = self._unsaved.copy()
            if not counts:
                return
            with self._database.writing("usage") as connection:
                insert = upsert(connection, usage)
                add = insert.on_conflict_do_update(
                    index_elements=usage.primary_key, set_={"count": usage.c["count"] + insert.excluded["count"]}
                )
                # Another replica may have deleted a tenant since its calls were counted here.
                counted = tenants.c.tenant.in_({tenant for tenant, _, _ in counts})
                living = set(
                    connection.scalars(sa.select(tenants.c.tenant).where(counted, tenants.c.name.is_not(None)))
                )
                for (tenant, day, counter), count in counts.items():
                    if tenant in living:
                        connection.execute(add, {"tenant": tenant, "day": day, "counter": counter, "count": count})
            with self._counting:
                self._unsaved -= counts

    def since(self, tenant: str, day: str) -> list[Count]:
        with suppress(DiskFullError):  # the counts wait in memory
            self.save()
        query = sa.select(*usage.c["day", "counter", "count"]).where(usage.c.tenant == tenant, usage.c.day >= day)
        with self._database.reading() as connection:
            return [Count(*row) for row in connection.execute(query.order_by(usage.c.day, usage.c.counter))]

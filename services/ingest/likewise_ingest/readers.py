"""The name by which service.py still calls it."""

from likewise_ingest.isolation import Isolation

Readers = Isolation

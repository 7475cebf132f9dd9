"""What encoders and rerankers share: a name, and loading on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from likewise_common.errors import LikewiseError, ModelError
from likewise_topics.runtime.network import Network
from likewise_topics.runtime.preparing import Prepared, pinned_name, prepare
from likewise_topics.runtime.recipe import Recipe, Role
from likewise_topics.runtime.tokens import Tokens


class Pretrained:
    """Making one costs nothing, so a service without the model still starts and can say what is wrong."""

    def __init__(self, choice: str, role: Role) -> None:
        self._choice = choice
        self._role = role
        self._lock = threading.RLock()
        self._prepared: Prepared | None = None
        self._opened: tuple[Tokens, Network] | None = None

    @property
    def name(self) -> str:
        """Changes whenever the results could. Outside the catalog it depends on the files, so asking fetches them."""
        return pinned_name(self._choice) or self.fetch().name

    def fetch(self) -> Prepared:
        """Download and convert the model, unless that has been done. It is not yet loaded."""
        with self._lock, self._explaining():
            self._prepared = self._prepared or prepare(self._choice, self._role)
            return self._prepared

    def _load(self) -> tuple[Recipe, Tokens, Network]:
        with self._lock, self._explaining():
            prepared = self.fetch()
            self._opened = self._opened or prepared.open(self._role)
            return prepared.recipe, *self._opened

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except LikewiseError:
            raise
        except Exception as error:  # the readers of these formats share no base class
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            raise ModelError(
                f"The model {self._choice} could not be loaded ({cause}). Check that its files are whole and that "
                "HF_HOME has room. To prepare it anew, delete assets/likewise there."
            ) from error

"""The methods. Each gives every sentence a merit, and writes the PaQL that chooses among them."""

from importlib import import_module

from likewise.v1.intent_pb2 import Inputs
from likewise_common.errors import InvalidError, quoted
from likewise_intent.methods.plan import Method

DEFAULT_METHOD = "auto"

# Each method's public name, and where in this package its `Method` stands.
METHODS = {
    "auto": "auto.AUTO",
    "sudocu": "sudocu.SUDOCU",
    "sherlock": "sherlock.SHERLOCK",
    "galanis": "galanis.GALANIS",
    "greedy": "galanis.GREEDY",
    "greedy-red": "galanis.GREEDY_RED",
    "lexical-chains": "classical.plans.LEXICAL_CHAINS",
    "wavefront": "classical.plans.WAVEFRONT",
    "rhetorical": "classical.plans.RHETORICAL",
    "centroid": "baselines.CENTROID",
    "lead": "baselines.LEAD",
}
# The fields of Inputs that only some methods take.
_OPTIONS = ("exploration",)


def method_named(name: str) -> Method:
    """A method is imported on first use, since some bring libraries that are slow to load."""
    if name not in METHODS:
        raise InvalidError(f"There is no method {quoted(name)}. Use one of: {', '.join(METHODS)}.")
    module, _, attribute = METHODS[name].rpartition(".")
    method: Method = getattr(import_module(f"{__name__}.{module}"), attribute)
    return method


def check_method(inputs: Inputs) -> None:
    options = method_named(inputs.method).options
    for option in _OPTIONS:
        choice = getattr(inputs, option)
        if choice and option not in options:
            takers = " or ".join(name for name in METHODS if option in method_named(name).options)
            raise InvalidError(f"Only the method {takers} takes `{option}`. Name that method, or leave this out.")
        if choice and choice not in options[option]:
            raise InvalidError(f"There is no {option} {quoted(choice)}. Use {', '.join(options[option])}.")

"""The methods. Each gives every sentence a merit, and says which PaQL chooses among them."""

from likewise_common.errors import InvalidError, quoted
from likewise_intent.methods import auto, baselines, galanis, sherlock, sudocu
from likewise_intent.methods.classical import plans as classical
from likewise_intent.methods.plan import Method

METHODS: dict[str, Method] = {
    "auto": auto.plan,
    "sudocu": sudocu.plan,
    "sherlock": sherlock.plan,
    "galanis": galanis.ilp,
    "greedy": galanis.greedy,
    "greedy-red": galanis.greedy_red,
    "lexical-chains": classical.lexical_chains,
    "wavefront": classical.concept_wavefront,
    "rhetorical": classical.rhetorical_tree,
    "centroid": baselines.centroid,
    "lead": baselines.lead,
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InvalidError(f"There is no method {quoted(name)}. Use one of: {', '.join(METHODS)}.")
    return METHODS[name]

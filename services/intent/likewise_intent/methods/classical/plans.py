"""The classical methods, as plans for the solver."""

from collections.abc import Callable
from dataclasses import replace

from likewise.v1.intent_pb2 import Summary
from likewise_intent.corpus.concepts import span
from likewise_intent.english.language import require_english
from likewise_intent.methods.classical import chains, rhetorical, wavefront
from likewise_intent.methods.classical.evidence import Documents, Ranking
from likewise_intent.methods.plan import Method, Plan, Request, best_sentences


def _lexical_chains(request: Request) -> Plan:
    return _plan(request, lambda documents: chains.lexical_chains(documents, request.tools.wordnet()))


def _wavefront(request: Request) -> Plan:
    return _plan(request, lambda documents: wavefront.wavefront(documents, request.tools.wordnet()))


def _rhetorical(request: Request) -> Plan:
    return _plan(request, rhetorical.rhetorical)


LEXICAL_CHAINS = Method(_lexical_chains)
WAVEFRONT = Method(_wavefront)
RHETORICAL = Method(_rhetorical)


def _plan(request: Request, rank: Callable[[Documents], Ranking]) -> Plan:
    corpus, name = request.corpus, request.inputs.method
    require_english(corpus.documents, f"The method {name}")
    ranking = corpus.remembered(name, lambda: rank([document.sentences for document in corpus.documents]))
    merit = ranking.merit.clip(1e-4)  # above 0, so that a length is filled
    evidence = [
        Summary.Evidence(
            kind=item.kind,
            label=item.label,
            score=item.score,
            parent=item.parent,
            spans=[span(corpus, corpus.firsts[s.document] + s.sentence, s.start, s.end) for s in item.spans],
        )
        for item in ranking.evidence
    ]
    return replace(best_sentences(request, merit), evidence=evidence)

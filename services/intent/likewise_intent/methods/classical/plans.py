"""The classical methods, as plans for the solver."""

from collections.abc import Callable

from likewise.v1.intent_pb2 import Summary
from likewise_intent.corpus.concepts import span
from likewise_intent.english.language import require_english
from likewise_intent.methods.auto import confidence
from likewise_intent.methods.classical import chains, rhetorical, wavefront
from likewise_intent.methods.classical.evidence import Documents, Ranking
from likewise_intent.methods.paql import Form
from likewise_intent.methods.plan import Plan, Request


def lexical_chains(request: Request) -> Plan:
    return _plan(request, lambda documents: chains.lexical_chains(documents, request.tools.wordnet()))


def concept_wavefront(request: Request) -> Plan:
    return _plan(request, lambda documents: wavefront.wavefront(documents, request.tools.wordnet()))


def rhetorical_tree(request: Request) -> Plan:
    return _plan(request, rhetorical.rhetorical)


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
    return Plan(merit, Form(request.length_for(merit)), confidence(request), evidence=evidence)

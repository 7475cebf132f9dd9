"""The two baselines."""

from dataclasses import replace

import numpy as np

from likewise_intent.methods.plan import Method, Plan, Request, best_sentences
from likewise_intent.scoring.scales import as_merit


def _centroid(request: Request) -> Plan:
    asked = [request.lesson.centroid] if request.lesson else []
    if request.query:
        asked.append(request.query.embedding)
    cosines = request.corpus.cosines(np.sum(asked, axis=0) if asked else request.corpus.mean_embedding)
    confidence = float(cosines.max().clip(0, 1)) if asked else 1.0
    return replace(best_sentences(request, as_merit(cosines)), confidence=confidence)


def _lead(request: Request) -> Plan:
    positions = request.corpus.positions
    return best_sentences(request, 1 - positions / (positions.max() + 1))


CENTROID = Method(_centroid)
LEAD = Method(_lead)

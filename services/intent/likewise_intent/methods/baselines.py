"""The two baselines."""

import numpy as np

from likewise_intent.methods.auto import confidence
from likewise_intent.methods.paql import Form
from likewise_intent.methods.plan import Plan, Request
from likewise_intent.scoring.scales import as_merit


def centroid(request: Request) -> Plan:
    corpus, wish = request.corpus, request.wish
    asked = [wish.lesson.centroid] if wish.lesson else []
    if wish.query:
        asked.append(wish.query.embedding)
    cosines = corpus.cosines(np.sum(asked, axis=0) if asked else corpus.mean_embedding)
    merit = as_merit(cosines)
    return Plan(merit, Form(request.length_for(merit)), float(cosines.max().clip(0, 1)) if asked else 1.0)


def lead(request: Request) -> Plan:
    positions = request.corpus.positions
    merit = 1 - positions / (positions.max() + 1)
    return Plan(merit, Form(request.length_for(merit)), confidence(request))

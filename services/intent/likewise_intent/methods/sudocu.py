"""SuDocu (Fariha et al. 2020)."""

import numpy as np

from likewise_common.errors import InvalidError
from likewise_intent.methods.auto import confidence
from likewise_intent.methods.paql import Form
from likewise_intent.methods.plan import Plan, Request
from likewise_intent.scoring import bounds


def plan(request: Request) -> Plan:
    corpus, lesson = request.corpus, request.wish.lesson
    if lesson is None:
        raise InvalidError("The method sudocu takes its bounds from examples. Give an intent with a non-empty one.")
    merit = np.concatenate([document.word_frequency for document in corpus.documents])
    # With no length, a sentence that has neither merit nor topics could be taken or left at the solver's whim.
    form = Form(where="S.merit > 0", bounds=bounds.smallest_to_largest(lesson))
    return Plan(merit, form, confidence(request))

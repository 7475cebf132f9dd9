"""The intent service over gRPC."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import grpc
from google.protobuf.empty_pb2 import Empty
from grpc import ServicerContext

from likewise.v1 import intent_pb2 as pb
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.intent_pb2_grpc import IntentServiceServicer, add_IntentServiceServicer_to_server
from likewise.v1.jobs_pb2_grpc import add_JobServiceServicer_to_server
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.table_pb2_grpc import add_TableServiceServicer_to_server
from likewise.v1.topics_pb2 import TopicModel, TopicModelRef
from likewise.v1.topics_pb2_grpc import TopicsServiceStub
from likewise.v1.types_pb2 import CollectionRef, Stored, TenantRef
from likewise_common.database import Database, open_database, stored_in
from likewise_common.platform.background import repeating
from likewise_common.platform.executor import Executor
from likewise_common.platform.follower import SWEEP_EVERY_S, Follower
from likewise_common.platform.metrics import stage, watch_queue
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_intent.corpus.embedder import Embedder
from likewise_intent.corpus.library import Library
from likewise_intent.english.wordnet import load_wordnet
from likewise_intent.following import follower_of
from likewise_intent.intents.drafting import Drafter
from likewise_intent.intents.editing import Editor
from likewise_intent.intents.examples import Examples
from likewise_intent.intents.homes import Homes
from likewise_intent.intents.learner import Learner
from likewise_intent.intents.reports import Reporter
from likewise_intent.intents.revising import Reviser
from likewise_intent.intents.showing import Reader
from likewise_intent.intents.steering import Steering
from likewise_intent.intents.store import Store
from likewise_intent.intents.verdicts import Verdicts
from likewise_intent.jobs.basis import Bases
from likewise_intent.jobs.batch import Batch
from likewise_intent.jobs.dispatcher import Dispatcher
from likewise_intent.jobs.keeper import Keeper
from likewise_intent.jobs.leases import Leases
from likewise_intent.jobs.news import News
from likewise_intent.jobs.service import JobServicer
from likewise_intent.jobs.store import JobStore
from likewise_intent.methods.classical.labels import general_labels
from likewise_intent.methods.cost_model import CostModel
from likewise_intent.methods.plan import Request, Tools
from likewise_intent.scoring.ranker import Ranker
from likewise_intent.summary.checking import Checker
from likewise_intent.summary.preparing import prepare
from likewise_intent.summary.presenting import present
from likewise_intent.summary.requests import Requests
from likewise_intent.summary.solving import solve, solve_now
from likewise_intent.summary.together import Together
from likewise_intent.table.columns import Columns
from likewise_intent.table.service import TableServicer
from likewise_intent.table.store import TableStore, keep_cells

_SENTENCE_S = 0.0005  # a summary's turn is this much longer for each sentence


@contextmanager
def run(settings: Settings, ingest: grpc.Channel, topics: grpc.Channel, solver: grpc.Channel) -> Iterator[str]:
    """Serve until the block ends, and yield the address."""
    ingest_stub, topics_stub, solver_stub = (
        IngestServiceStub(ingest),
        TopicsServiceStub(topics),
        SolverServiceStub(solver),
    )
    with open_database(settings, "intent") as database:
        store, jobs, library = Store(database), JobStore(database), Library(ingest_stub, topics_stub)
        wordnet = partial(load_wordnet, settings.wordnet)
        embedder, checker = Embedder(topics_stub), Checker(solver_stub)
        tools = Tools(Ranker(settings.ranker), wordnet, CostModel(solver_stub).capacity)
        learner, verdicts, executor = Learner(library, embedder), Verdicts(library), Executor()
        homes, examples = Homes(ingest_stub, topics_stub), Examples(library, embedder)
        drafter = Drafter(store, library, learner, checker)
        reviser = Reviser(store, library, drafter)
        reader, steering = Reader(store, reviser, drafter, library, homes), Steering(store, reviser, verdicts, learner)
        editor = Editor(store, reviser, drafter, library, homes, examples, learner)
        requests = Requests(store, library, embedder, examples, learner, checker, tools)
        reporter = Reporter(library, learner, tools.ranker)
        bases, table_store = Bases(embedder, tools.ranker), TableStore(database)
        keeper = Keeper(jobs, requests, library, ingest_stub, checker, bases)
        follower = follower_of(ingest_stub, store, reviser, jobs, keeper, table_store, library.holdings)
        servicer = Servicer(
            database,
            store,
            follower,
            library,
            reader,
            editor,
            steering,
            examples,
            verdicts,
            reporter,
            requests,
            tools,
            solver_stub,
            executor,
        )
        batch = partial(Batch, requests=requests, library=library, solver=solver_stub, executor=executor)
        news = News()
        dispatcher = Dispatcher(Leases(database, settings.lease_s, keep_cells), batch, keeper.catch_up, news)
        columns = Columns(store, drafter, library, learner, tools.ranker, bases)
        tables = TableServicer(table_store, columns, store, ingest_stub, keeper.catch_up, news, dispatcher.wake)
        watch_queue("jobs", jobs.documents_left)

        def register(servicer: Servicer, server: grpc.Server) -> None:
            add_IntentServiceServicer_to_server(servicer, server)
            add_JobServiceServicer_to_server(JobServicer(jobs, keeper, news, dispatcher.wake), server)
            add_TableServiceServicer_to_server(tables, server)

        with (
            repeating(follower.sweep, SWEEP_EVERY_S),
            serve(settings, register, servicer) as address,
            dispatcher.running(),
        ):
            yield address


@dataclass
class Servicer(IntentServiceServicer):
    _database: Database
    _store: Store
    _follower: Follower
    _library: Library
    _reader: Reader
    _editor: Editor
    _steering: Steering
    _examples: Examples
    _verdicts: Verdicts
    _reporter: Reporter
    _requests: Requests
    _tools: Tools
    _solver: SolverServiceStub
    _executor: Executor

    def CreateIntent(self, request: pb.CreateIntentRequest, context: ServicerContext) -> pb.Intent:
        with self._executor.request(request.collection.tenant):
            return self._editor.create(request)

    def GetIntent(self, request: pb.IntentRef, context: ServicerContext) -> pb.Intent:
        self._library.check_collection(request.collection)
        return self._reader.get(request)

    def ExportIntent(self, request: pb.IntentRef, context: ServicerContext) -> pb.ExportedIntent:
        self._library.check_collection(request.collection)
        return self._reader.export(request)

    def ListIntents(self, request: pb.ListIntentsRequest, context: ServicerContext) -> pb.ListIntentsResponse:
        if not request.collection.id:
            return self._reader.saved_page(request)
        self._library.check_collection(request.collection)
        return self._reader.page(request)

    def UpdateIntent(self, request: pb.UpdateIntentRequest, context: ServicerContext) -> pb.Intent:
        self._library.check_collection(request.intent.collection)
        with self._executor.request(request.intent.collection.tenant):
            return self._editor.update(request)

    def MatchQuotes(self, request: pb.MatchQuotesRequest, context: ServicerContext) -> pb.Matches:
        with self._executor.request(request.collection.tenant):
            return self._examples.matches(request)

    def CatchUpIntents(self, request: CollectionRef, context: ServicerContext) -> Empty:
        self._follower.catch_up(request)
        return Empty()

    DeleteIntents = CatchUpIntents

    def AddFeedback(self, request: pb.AddFeedbackRequest, context: ServicerContext) -> pb.Intent:
        self._library.check_collection(request.intent.collection)
        with self._executor.request(request.intent.collection.tenant):
            return self._steering.add_feedback(request)

    def UndoFeedback(self, request: pb.UndoFeedbackRequest, context: ServicerContext) -> pb.Intent:
        self._library.check_collection(request.intent.collection)
        return self._steering.undo_feedback(request)

    def GetReport(self, request: pb.IntentRef, context: ServicerContext) -> pb.Report:
        self._library.check_collection(request.collection)
        with self._executor.request(request.collection.tenant):
            return self._reporter.report(request.collection, self._reader.get(request))

    def LabelTopics(self, request: TopicModelRef, context: ServicerContext) -> TopicModel:
        return general_labels(self._library, self._tools.wordnet, request)

    def GetStored(self, request: TenantRef, context: ServicerContext) -> Stored:
        return stored_in(self._database, request.id)

    def DeleteIntent(self, request: pb.IntentRef, context: ServicerContext) -> Empty:
        self._library.check_collection(request.collection)
        self._store.delete_intent(request)
        return Empty()

    def Summarize(self, request: pb.SummarizeRequest, context: ServicerContext) -> pb.Summary:
        paql = request.paql if request.HasField("paql") else None
        with self._executor.request(request.collection.tenant) as turn:
            gathered = self._requests.about_documents(request.collection, request.inputs, paql)
            turn.lapses_at += _SENTENCE_S * len(gathered.corpus)
            summary = self._summary(gathered)
        self._verdicts.note_shown(request.collection, summary)
        return summary

    def SummarizeText(self, request: pb.SummarizeTextRequest, context: ServicerContext) -> pb.Summary:
        with self._turn_for(request):
            (gather,) = self._requests.about_unstored(request)
            return self._summary(gather())

    def SummarizeEach(self, request: pb.SummarizeTextRequest, context: ServicerContext) -> pb.Outcomes:
        together, gathered = Together[int](self._solver, request.tenant), {}
        with self._turn_for(request):
            for place, gather in enumerate(self._requests.about_unstored(request, each=True)):
                with together.step(place):
                    gathered[place] = gather()
            together.prepare(gathered)
            list(together.rounds(solve_now))
        reply = pb.Outcomes()
        for place in range(len(request.documents)):
            reply.outcomes.add(summary=together.summaries.get(place), error=together.errors.get(place))
        return reply

    @contextmanager
    def _turn_for(self, request: pb.SummarizeTextRequest) -> Iterator[None]:
        with self._executor.request(request.tenant) as turn:
            turn.lapses_at += _SENTENCE_S * sum(len(own.content.sentences.starts) for own in request.documents)
            yield

    def _summary(self, request: Request) -> pb.Summary:
        with stage("score"):
            draft = prepare(request, request.began)
        return present(draft, solve(self._solver, draft.problems))

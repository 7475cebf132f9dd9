// One intent's answer for each document. While it is made again, each cell stays until the new one has come.

import { sleep, wasAborted } from "../lib/async.js";
import { digest } from "../lib/text.js";
import { Job } from "./job.js";

/** The server's limit on an intent's examples. */
export const MAX_ANSWERS = 100;
/** A correction takes a few clicks, and each would start a job. */
const PAUSE_MS = 500;

/**
 * A cell has a `state`, which is found, unsure, absent or failed, and the `sentences` to quote. It also has the
 * `summary` and the intent's `revision` that made it, or an `error`, or else `isOwn`.
 */
export class Column {
  #workspace;
  #job;
  /** By document. */
  #results = new Map();
  /** By document, what the user answered here, until a job gives it back. */
  #answers = new Map();
  #own;
  #inputs;
  #failure = null;

  constructor(workspace, id) {
    this.#workspace = workspace;
    this.id = id;
    this.#job = Job.kept(workspace, id);
  }

  /** `rows` stands for the documents that there are. */
  update(intent, rows) {
    const { examples, query, feedback, edited, paql, method, topic_model } = (this.intent = intent);
    this.name = this.#workspace.nameOfIntent(intent);
    this.#own = this.examples.all;
    this.isTaught = Boolean(this.#own.size || examples.length || query || feedback.length || edited);
    // Not the revision, which a new name raises too.
    this.#inputs = digest([examples, query, feedback, edited && [paql, method, topic_model], rows]);
  }

  get examples() {
    return this.#workspace.examplesOf(this.id);
  }

  /** Undefined while there is none yet. */
  cell(document) {
    const [own, result] = [this.#own.get(document), this.#results.get(document)];
    if (!own) return this.isTaught ? result : undefined;
    const isThat = (cell) => cell?.isOwn && cell.sentences.map(({ index }) => index).join() === own.join();
    return [this.#answers.get(document), result].find(isThat);
  }

  /** Makes these sentences of a document an example. With null, it is none any more. */
  answer({ id, sentences }, indexes) {
    if (indexes) this.#answers.set(id, ownCell([...indexes].sort((a, b) => a - b).map((index) => sentences[index])));
    else if (this.#results.get(id)?.isOwn) this.#results.delete(id);
    this.examples.set(id, indexes);
  }

  get error() {
    return this.#failure?.inputs === this.#inputs ? this.#failure.error : null;
  }

  /** The job whose results are what the intent gives now, if there is one. */
  get job() {
    return this.#job?.inputs === this.#inputs && !this.examples.saving ? this.#job : null;
  }

  get isSettled() {
    return !this.isTaught || Boolean(this.error || this.job?.isDone);
  }

  /** Starts the job, or reads on in it. An outdated one is read first, so that there is something to show. */
  async advance(signal) {
    const inputs = this.#inputs;
    try {
      if (this.#job && (this.#job.inputs === inputs || !this.#job.isCaughtUp)) await this.#read(signal);
      else await this.#start(signal);
    } catch (error) {
      if (wasAborted(error)) return;
      this.#failure = { inputs, error };
    }
  }

  /** Has the server asked again whether its job is still there. */
  recheck() {
    if (this.#job) this.#job.isCaughtUp = false;
  }

  async makeAgain() {
    await Job.discard(this.#workspace, this.id);
    this.#job = this.#failure = null;
    this.#workspace.changed();
  }

  async #start(signal) {
    const inputs = this.#inputs;
    if (this.#job) await sleep(PAUSE_MS, signal);
    if (inputs !== this.#inputs || this.examples.saving) return;
    const kept = Job.kept(this.#workspace, this.id);
    // The doubtful cells come first, since the user goes to those next.
    const urgency = (id) => Number(this.#results.get(id)?.state === "unsure");
    const documents = [...this.#workspace.documents.keys()].sort((a, b) => urgency(b) - urgency(a));
    this.#job = kept?.inputs === inputs ? kept : await Job.start(this.#workspace, this.id, inputs, documents);
  }

  async #read(signal) {
    const job = this.#job;
    const results = await job.read(signal).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (!results || ["failed", "cancelled"].includes(job.status.state)) return this.#replace(job);
    const { revision } = job.status.intents[0].inputs;
    for (const result of results) this.#results.set(result.document, cellOf(result, this.intent, revision));
    if (revision > this.intent.revision) await this.#workspace.refresh(); // it was changed in another tab
  }

  /** Another tab has started the next job, or has deleted something that this one used. */
  async #replace(job) {
    await this.#workspace.refresh();
    if (Job.kept(this.#workspace, this.id)?.id === job.id) await Job.discard(this.#workspace, this.id);
    if (this.#job === job) this.#job = null;
  }
}

/** A cell shows only its first lines, so a question's likeliest answer comes first, wherever it stands in the text. */
export function quotesOf({ absent, sentences }, { query }) {
  if (absent) return [];
  return query ? sentences.toSorted((a, b) => b.score - a.score) : sentences;
}

/** By the rules of the exports. */
function cellOf({ summary, example, error }, intent, revision) {
  if (example) return ownCell(example.sentences);
  if (error) return { state: "failed", sentences: [], error };
  const sentences = quotesOf(summary, intent);
  return { state: summary.absent || sentences.length ? summary.presence : "unsure", sentences, summary, revision };
}

function ownCell(sentences) {
  return { state: sentences.length ? "found" : "absent", sentences, isOwn: true };
}

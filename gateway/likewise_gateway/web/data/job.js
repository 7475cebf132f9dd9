// The job that makes one column. A browser has one for each column, and the next one replaces it.

const MAX_NAMED_DOCUMENTS = 10_000;
/** Short, since other columns wait for their turn meanwhile. */
const WAIT_S = 5;

export class Job {
  /** As the API last gave it. */
  status = null;
  /** Whether every result so far has been read. */
  isCaughtUp = false;
  #workspace;
  #after;

  /** `inputs` stands for all that decides its results. */
  constructor(workspace, { id, inputs }) {
    this.#workspace = workspace;
    Object.assign(this, { id, inputs });
  }

  /** The one from an earlier visit, or from another tab. */
  static kept(workspace, intent) {
    const kept = JSON.parse(localStorage.getItem(storageName(workspace, intent)));
    return kept && new Job(workspace, kept);
  }

  /** It takes no signal: a job that was made must be kept, or nothing would delete it. */
  static async start(workspace, intent, inputs, documents) {
    await Job.discard(workspace, intent);
    const body = { intents: [intent], documents: documents.length <= MAX_NAMED_DOCUMENTS ? documents : undefined };
    const { id } = await workspace.call("POST", "/jobs", { body });
    const rival = Job.discard(workspace, intent); // another tab may have started one meanwhile
    localStorage.setItem(storageName(workspace, intent), JSON.stringify({ id, inputs }));
    await rival;
    return new Job(workspace, { id, inputs });
  }

  static async discard(workspace, intent) {
    const job = Job.kept(workspace, intent);
    localStorage.removeItem(storageName(workspace, intent));
    try {
      if (job) await workspace.call("DELETE", `/jobs/${job.id}`);
    } catch (error) {
      if (error.status !== 404) throw error;
    }
  }

  get isDone() {
    return this.isCaughtUp && this.status.state === "done";
  }

  /** The results that follow those read so far, as soon as there are any. */
  async read(signal) {
    const query = new URLSearchParams({ brief: true, wait_s: this.isCaughtUp ? WAIT_S : 0 });
    if (this.#after !== undefined) query.set("after", this.#after);
    const { results, next, job } = await this.#workspace.call("GET", `/jobs/${this.id}/results?${query}`, { signal });
    this.#after = results.at(-1)?.position ?? this.#after;
    [this.status, this.isCaughtUp] = [job, !next];
    return results;
  }
}

function storageName(workspace, intent) {
  return `likewise-column ${workspace.id} ${intent}`;
}

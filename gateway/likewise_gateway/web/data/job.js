// The job that summarizes every document that is not an example.

import { sleep } from "../lib/async.js";
import { saveFile } from "../lib/files.js";
import { list } from "./api.js";

const POLL_MS = 200;
const MAX_NAMED_DOCUMENTS = 10_000;

export const EXPORTS = {
  Markdown: { format: "markdown", suffix: "md" },
  CSV: { format: "csv", suffix: "csv" },
  JSON: { format: "json", suffix: "json" },
};

/** A browser has one for each intent. It is used again until its inputs change, and then the next one replaces it. */
export class Job {
  /** By position, as the API gives them. */
  results = [];
  /** What it is waiting for, if anything. */
  reason = null;
  isDone = false;
  #workspace;
  #body;
  #storedAs;
  #path;

  constructor(workspace) {
    const { intent, rest } = workspace;
    const documents = rest.length <= MAX_NAMED_DOCUMENTS ? rest.map(({ id }) => id) : undefined;
    const newest = rest.map(({ created_at }) => created_at).reduce((a, b) => (a > b ? a : b));
    this.#workspace = workspace;
    this.#body = { intent: intent.id, revision: intent.revision, documents };
    this.#storedAs = `likewise-job ${intent.id}`;
    // With the day, so that an upgraded server's summaries soon take the place of the old one's.
    this.inputs = [intent.id, intent.revision, rest.length, newest, new Date().toDateString()].join();
  }

  /** Calls `onChange` whenever there may be more results, until all are there. */
  async follow(onChange, signal) {
    while (!this.isDone) {
      const path = await (this.#path ??= this.#open());
      const { state, reason } = await this.#workspace.call("GET", path, { signal });
      const after = this.results.at(-1)?.position;
      const more = await list(`${this.#workspace.path}${path}/results`, "results", { signal, after });
      signal.throwIfAborted();
      if (state === "failed" || state === "cancelled") throw new Error(reason ?? "The job was cancelled.");
      this.results = this.results.concat(more);
      this.reason = reason;
      this.isDone = state === "done";
      onChange();
      if (!this.isDone) await sleep(POLL_MS, signal);
    }
  }

  /** The examples are summaries too. Without them, a corrected one would be missing. */
  async download({ format, suffix }, order) {
    const query = new URLSearchParams({ format, order, examples: true });
    const file = await this.#workspace.call("GET", `${await this.#path}/export?${query}`, { asFile: true });
    saveFile(file, `${this.#workspace.collection.name}.${suffix}`);
  }

  /** The next visit asks the server again. */
  forget() {
    this.inputs = null;
  }

  /** The next visit starts a new one. */
  discard() {
    this.forget();
    localStorage.setItem(this.#storedAs, JSON.stringify({ path: this.#stored().path }));
  }

  #stored() {
    return JSON.parse(localStorage.getItem(this.#storedAs)) ?? {};
  }

  /** It takes no signal: a job that was made must be stored, or nothing would delete it. */
  async #open() {
    const { inputs, path } = this.#stored();
    try {
      const earlier = path && (await this.#workspace.call("GET", path));
      if (inputs === this.inputs && ["running", "done"].includes(earlier?.state)) return path;
      if (earlier) await this.#workspace.call("DELETE", path);
    } catch (error) {
      if (error.status !== 404) throw error;
    }
    const { id } = await this.#workspace.call("POST", "/jobs", { body: this.#body });
    localStorage.setItem(this.#storedAs, JSON.stringify({ inputs: this.inputs, path: `/jobs/${id}` }));
    return `/jobs/${id}`;
  }
}

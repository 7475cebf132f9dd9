// Files on their way into a collection. They go on when the user leaves for another view.

import { inTurns, sleep } from "../lib/async.js";

/** The server's limit. A browser would send a whole video before it read the refusal. */
const MAX_FILE_MB = 50;
const SCAN_POLL_MS = 1000;

export class Uploads {
  total = 0;
  done = 0;
  /** Each with its `name` and `reason`. */
  refused = [];
  /** Those that OCR is still reading. The server goes on with them when the page is closed. */
  scans = [];
  #ended = new Set();
  #following = null;
  #workspace;
  #batches = 0;
  #last = Promise.resolve();

  constructor(workspace) {
    this.#workspace = workspace;
  }

  get running() {
    return this.#batches > 0;
  }

  async add(files) {
    const workspace = this.#workspace;
    if (!this.running) Object.assign(this, { total: 0, done: 0, refused: [] });
    this.total += files.length;
    this.#batches++;
    workspace.changed();
    const warn = (event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    await (this.#last = this.#last.then(() => inTurns(files, (file) => this.#send(file))));
    removeEventListener("beforeunload", warn);
    try {
      await workspace.loadDocuments();
    } finally {
      this.#batches--;
    }
    await workspace.loadState();
    workspace.changed();
    await this.#following; // which may have asked before the last file arrived
    await this.followScans();
  }

  /** Until none is being read. */
  followScans() {
    return (this.#following ??= this.#follow().finally(() => (this.#following = null)));
  }

  async #follow() {
    const workspace = this.#workspace;
    do {
      const { scans } = await workspace.call("GET", "/scans");
      const ended = scans.filter(({ id, state }) => state !== "reading" && !this.#ended.has(id));
      if (ended.length) await Promise.all([workspace.loadDocuments(), workspace.loadState()]);
      const names = new Set(Array.from(workspace.documents.values(), ({ name }) => name));
      for (const { id, name, reason } of ended) {
        this.#ended.add(id);
        if (reason && !names.has(name)) this.refused.push({ name, reason });
      }
      const had = this.scans.length;
      this.scans = scans.filter(({ state }) => state === "reading");
      if (had || scans.length) workspace.changed();
      if (this.scans.length) await sleep(SCAN_POLL_MS);
    } while (this.scans.length);
  }

  async #send({ name, file }) {
    try {
      if (!file) throw new Error("The browser cannot read this file. Check its permissions.");
      if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`It is over the limit of ${MAX_FILE_MB} MB. Split it.`);
      const body = new FormData();
      body.set("file", file);
      body.set("name", name);
      const { scan } = await this.#workspace.call("POST", "/documents?wait_s=0", { body });
      if (scan) this.scans.push(scan);
    } catch (error) {
      this.refused.push({ name, reason: error.message });
    }
    this.done++;
    this.#workspace.changed();
  }
}

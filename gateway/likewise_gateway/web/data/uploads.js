// Files on their way into a collection. They go on when the user leaves for another view.

import { inTurns } from "../lib/async.js";

/** The server's limit. A browser would send a whole video before it read the refusal. */
const MAX_FILE_MB = 50;

export class Uploads {
  total = 0;
  done = 0;
  /** Each with its `name` and `reason`. */
  refused = [];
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
  }

  async #send({ name, file }) {
    try {
      if (!file) throw new Error("The browser cannot read this file. Check its permissions.");
      if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`It is over the limit of ${MAX_FILE_MB} MB. Split it.`);
      const body = new FormData();
      body.set("file", file);
      body.set("name", name);
      await this.#workspace.call("POST", "/documents", { body });
    } catch (error) {
      this.refused.push({ name, reason: error.message });
    }
    this.done++;
    this.#workspace.changed();
  }
}

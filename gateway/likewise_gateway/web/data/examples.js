// An intent's examples, saved as the user clicks. A save may wait for analysis, so edits are shown before it ends.

import { sleep } from "../lib/async.js";

const PAUSE_MS = 300;

export class Examples {
  /** Why the last save failed, if it did. */
  error = null;
  #workspace;
  /** By document, the sentences that the server has yet to confirm, or null for an example to remove. */
  #unsaved;
  #saving = null;

  constructor(workspace, intentId) {
    this.#workspace = workspace;
    this.intentId = intentId;
    // Edits from before a reload may be older than the intent that their first save made.
    const names = [this.#storageName(), this.#storageName("")];
    this.#unsaved = new Map(names.flatMap((name) => JSON.parse(sessionStorage.getItem(name)) ?? []));
    sessionStorage.removeItem(this.#storageName(""));
    this.#store();
    if (this.#unsaved.size) this.save();
  }

  /** By document, the indexes of its chosen sentences. An empty list means "nothing here". */
  get all() {
    const all = this.#applied(this.#intent, this.#unsaved);
    return new Map([...all].filter(([document]) => this.#workspace.documents.has(document)));
  }

  get #intent() {
    return this.#workspace.intents.find(({ id }) => id === this.intentId);
  }

  get saving() {
    return this.#saving !== null;
  }

  set(document, sentences) {
    this.#unsaved.set(document, sentences && [...sentences].sort((a, b) => a - b));
    this.#store();
    this.save();
    this.#workspace.changed();
  }

  save() {
    this.error = null;
    this.#saving ??= this.#sendAll()
      .catch((error) => (this.error = error))
      .finally(() => {
        this.#saving = null;
        this.#workspace.changed();
      });
    return this.#saving;
  }

  /** Resolves once the server has every edit. */
  async saved() {
    if (this.#unsaved.size) await this.save();
    if (this.error) throw this.error;
  }

  async #sendAll() {
    const workspace = this.#workspace;
    do {
      await sleep(PAUSE_MS);
      const path = this.intentId ? `/intents/${this.intentId}` : "/intents";
      // Another tab may have changed other examples, and a save replaces them all.
      const before = this.intentId && (await workspace.call("GET", path));
      const sent = new Map(this.#unsaved);
      const examples = Array.from(this.#applied(before, sent), ([document, sentences]) => ({ document, sentences }));
      const intent = await workspace.call(before ? "PATCH" : "POST", path, { body: { examples } });
      for (const [document, sentences] of sent) {
        if (this.#unsaved.get(document) === sentences) this.#unsaved.delete(document);
      }
      sessionStorage.removeItem(this.#storageName());
      this.intentId = intent.id;
      this.#store();
      workspace.adopt(intent);
    } while (this.#unsaved.size);
  }

  #applied(intent, edits) {
    const { documents } = this.#workspace;
    const examples = new Map(intent?.examples.map(({ document, sentences }) => [document, sentences]));
    for (const [document, sentences] of edits) {
      if (sentences && documents.has(document)) examples.set(document, sentences);
      else examples.delete(document);
    }
    return examples;
  }

  /** So that a reload during a save loses nothing. */
  #store() {
    if (this.#unsaved.size) sessionStorage.setItem(this.#storageName(), JSON.stringify([...this.#unsaved]));
    else sessionStorage.removeItem(this.#storageName());
  }

  #storageName(intentId = this.intentId ?? "") {
    return `likewise-unsaved ${this.#workspace.id} ${intentId}`;
  }
}

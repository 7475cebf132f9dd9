// The review table: a row for each document, and a column for each intent. Sends `change` as it fills in.

import { nextEvent } from "../lib/async.js";
import { saveFile } from "../lib/files.js";
import { digest } from "../lib/text.js";
import { Column } from "./column.js";

/** A browser opens six connections to a host. A call that waits for results holds one, and so may another tab's. */
const FOLLOWED_AT_ONCE = 2;

export class Table extends EventTarget {
  columns = [];
  /** The documents by name, each with a `label` that no other has. */
  rows = [];
  /** How the user left it: the `rows` that were shown, in their order, and the scroll position. */
  left = {};
  #workspace;
  #documents;
  #rowsKey;
  /** The columns that no follower has, the one that has waited longest first. */
  #waiting = new Set();

  constructor(workspace) {
    super();
    this.#workspace = workspace;
    workspace.addEventListener("change", () => this.#update());
    this.#update();
  }

  column(id) {
    return this.columns.find((column) => column.id === id);
  }

  get isSettled() {
    return this.columns.every((column) => column.isSettled);
  }

  /** Keeps every column up to date with its intent, until the user leaves. */
  follow(signal) {
    for (let n = 0; n < FOLLOWED_AT_ONCE; n++) this.#takeTurns(signal);
  }

  /** Saves the file that `path` makes of these rows, once it would hold every answer that the user has given. */
  async download(path, name, { rows, format }, signal) {
    await Promise.all(this.columns.map(({ examples }) => examples.saved()));
    const known = this.#documents;
    await this.#workspace.refresh();
    for (const column of this.columns) column.recheck();
    this.#changed();
    while (!this.isSettled) await nextEvent(this, "change", signal);
    const columns = this.columns.filter(({ isTaught }) => isTaught);
    const failed = columns.find(({ error }) => error);
    if (failed) throw new Error(`The column “${failed.name}” could not be made. ${failed.error.message}`);
    if (!columns.length) throw new Error("There is no column to export.");
    // Another tab may have deleted documents, or added some.
    const added = [...this.#documents.keys()].filter((id) => !known.has(id));
    const body = {
      columns: columns.map(({ job, name }) => ({ job: job.id, name })),
      documents: [...rows.map(({ id }) => id).filter((id) => this.#documents.has(id)), ...added],
      format,
    };
    saveFile(await this.#workspace.call("POST", `/table/${path}`, { body, signal, asFile: true }), name);
  }

  async #takeTurns(signal) {
    while (!signal.aborted) {
      const column = [...this.#waiting].find(({ isSettled, examples }) => !isSettled && !examples.saving);
      if (!column) {
        await nextEvent(this, "change", signal);
        continue;
      }
      this.#waiting.delete(column);
      await column.advance(signal);
      if (this.columns.includes(column)) this.#waiting.add(column);
      this.#changed();
    }
  }

  #update() {
    const { documents, intents } = this.#workspace;
    if (documents !== this.#documents) this.#setRows(documents);
    const before = this.columns;
    this.columns = intents.map((intent) => {
      const column = this.column(intent.id) ?? new Column(this.#workspace, intent.id);
      column.update(intent, this.#rowsKey);
      return column;
    });
    for (const column of before) if (!this.columns.includes(column)) this.#waiting.delete(column);
    for (const column of this.columns) if (!before.includes(column)) this.#waiting.add(column);
    this.#changed();
  }

  #setRows(documents) {
    this.#documents = documents;
    this.#rowsKey = digest([...documents.keys()]);
    this.rows = labelled([...documents.values()]);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/** As in the exports, a later document of the same name gets a number. */
function labelled(documents) {
  const [names, given] = [new Set(documents.map(({ name }) => name)), new Set()];
  return documents.map((document) => {
    let label = document.name;
    for (let n = 2; given.has(label) || (n > 2 && names.has(label)); n++) label = `${document.name} (${n})`;
    given.add(label);
    return { ...document, label };
  });
}

// One collection as the page knows it. Sends `change` whenever any of it changes.

import { Recent } from "../lib/recent.js";
import { byName } from "../lib/text.js";
import { call, list } from "./api.js";
import { Examples } from "./examples.js";
import { Job } from "./job.js";
import { isSaved, SavedInUse } from "./saved.js";
import { Outbox } from "./outbox.js";
import { Table } from "./table.js";
import { Uploads } from "./uploads.js";

export class Workspace extends EventTarget {
  collection = null;
  /** By id, in the order of their names. */
  documents = new Map();
  /** Its own, and then the saved ones that it uses. */
  intents = [];
  uploads = new Uploads(this);
  #intentId = null;
  #table = null;
  #contents = new Recent(20);
  #summaries = new Recent(200);
  #topics = new Recent(4);

  constructor(id) {
    super();
    this.id = id;
    this.path = `collections/${id}`;
    this.saved = new SavedInUse(this);
    this.outbox = new Outbox(this);
  }

  call(method, path, options) {
    return this.#call(method, this.path + path, options);
  }

  callIntent(method, id, path, options) {
    return this.#call(method, this.pathOf(id) + path, options);
  }

  async #call(method, path, options) {
    try {
      return await call(method, path, options);
    } catch (error) {
      // Something was deleted elsewhere, and the views must learn of it.
      if (error.status === 404 && path !== this.path) await this.refresh().catch(() => {});
      throw error;
    }
  }

  /** Takes in what other tabs and programs have done. */
  async refresh() {
    await this.load();
    this.changed();
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  async load(signal) {
    const before = new Set(this.intents);
    const [own, inUse] = await Promise.all([
      list(`${this.path}/intents`, "intents", { signal }),
      this.saved.load(signal),
      this.loadDocuments(signal),
      this.loadState(signal),
    ]);
    // A save may have been answered while the list was on its way.
    const saved = this.intents.filter((intent) => !before.has(intent));
    this.intents = [...own, ...inUse];
    for (const intent of saved) this.adopt(intent);
    if (!this.outbox.error) this.outbox.send(); // what an earlier visit left
  }

  async loadDocuments(signal) {
    const documents = await list(`${this.path}/documents`, "documents", { signal });
    this.documents = new Map(documents.sort((a, b) => byName(a.name, b.name)).map((entry) => [entry.id, entry]));
  }

  /** Asking trains the topic model, which should wait for the last file. */
  async loadState(signal) {
    if (!this.uploads.running) this.collection = await this.call("GET", "", { signal });
  }

  /** The chosen intent, or else the newest. There is none until the user has said something. */
  get intent() {
    return this.intents.find(({ id }) => id === this.#intentId) ?? this.intents.at(-1);
  }

  chooseIntent(id) {
    this.#intentId = id;
  }

  /** Takes in an intent that the server answered with. */
  adopt(intent) {
    const place = this.intents.findIndex(({ id }) => id === intent.id);
    if (place < 0) this.intents = [...this.intents, intent].sort((a, b) => isSaved(a) - isSaved(b));
    else if (intent.revision > this.intents[place].revision) this.intents[place] = intent;
    this.changed();
    return intent;
  }

  /** Makes it if there is none. All tabs give that call the same name, so that they make one between them. */
  async firstIntent(withKey) {
    const path = `${this.path}/intents`;
    for (let deleted = 0; !this.intents.length; deleted++) {
      const [listed] = await list(path, "intents", { withKey });
      const options = { body: {}, withKey, once: `first intent ${this.id} ${deleted}` };
      try {
        this.adopt(listed ?? (await call("POST", `${path}?wait=false`, options)));
      } catch (error) {
        if (error.status !== 404) throw error; // the one that this name made is gone
      }
    }
    return this.intents[0];
  }

  /** Where an intent is changed. */
  pathOf(intentId) {
    const intent = this.intents.find(({ id }) => id === intentId);
    return `${isSaved(intent) ? "" : `${this.path}/`}intents/${intentId}`;
  }

  async deleteIntent(intent) {
    try {
      await call("DELETE", isSaved(intent) ? `intents/${intent.id}` : this.pathOf(intent.id));
    } catch (error) {
      if (error.status !== 404) throw error; // another tab was first
    }
    this.forgetIntent(intent.id);
  }

  forgetIntent(id) {
    this.intents = this.intents.filter((intent) => intent.id !== id);
    this.changed();
    Job.discard(this, id);
  }

  nameOfIntent({ id, name, query }) {
    return name ?? query ?? `Intent ${this.intents.findIndex((intent) => intent.id === id) + 1}`;
  }

  /** Makes the first intent if there is none, and applies `body` if there is one. */
  async changeIntent(body) {
    const { id } = this.intent ?? (await this.firstIntent());
    return body ? this.adopt(await this.callIntent("PATCH", id, "", { body })) : this.intent;
  }

  get examples() {
    return this.examplesOf(this.intent?.id);
  }

  examplesOf(intentId) {
    return new Examples(this, intentId);
  }

  /** The documents that are not examples. */
  get rest() {
    const examples = this.examples.all;
    return [...this.documents.values()].filter(({ id }) => !examples.has(id));
  }

  get table() {
    return (this.#table ??= new Table(this));
  }

  nameOf(id) {
    return this.documents.get(id)?.name ?? "A deleted document";
  }

  content(id, signal) {
    return this.#contents.get(id, () => this.call("GET", `/documents/${id}`, { signal }));
  }

  /** The model that the intent's summaries use. A saved intent brings its own. */
  topics(signal) {
    const { id, topic_model } = this.intent ?? {};
    const load = () => this.call("GET", id ? `/topics?intent=${id}` : "/topics", { signal });
    return topic_model ? this.#topics.get(`${id} ${topic_model}`, load) : load(); // the current one may change
  }

  /** Under the intent at `revision`, its latest by default. A revision never changes, so replies can be kept. */
  async summary({ revision = this.intent?.revision, topic_model, ...options }, signal) {
    const body = { inputs: { intent: this.intent?.id, revision, topic_model }, ...options };
    const summary = await this.#summaries.get(JSON.stringify(body), () =>
      this.call("POST", "/summaries", { body, signal }),
    );
    signal.throwIfAborted();
    return summary;
  }

  /** How well the intent predicts each example from the others, and which document to do next. */
  report(signal) {
    const { id, revision } = this.intent;
    const key = `${id} ${revision} ${this.collection.revision}`;
    return this.#summaries.get(key, () => this.call("GET", `/intents/${id}/report`, { signal }));
  }
}

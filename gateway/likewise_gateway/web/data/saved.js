// The saved intents that a collection uses. They belong to none, so it is the browser that remembers which.

import { call } from "./api.js";

/** Only a saved intent has a notice, which says that it holds its examples' documents. */
export function isSaved(intent) {
  return Boolean(intent?.notice);
}

export class SavedInUse {
  #workspace;
  #storedAs;

  constructor(workspace) {
    this.#workspace = workspace;
    this.#storedAs = `likewise-saved ${workspace.id}`;
  }

  get #ids() {
    return JSON.parse(localStorage.getItem(this.#storedAs)) ?? [];
  }

  /** Those that are still there. */
  async load(signal) {
    const get = (id) =>
      call("GET", `intents/${id}`, { signal }).catch((error) => {
        if (error.status !== 404) throw error;
        this.#keep(this.#ids.filter((other) => other !== id));
      });
    return (await Promise.all(this.#ids.map(get))).filter(Boolean);
  }

  use(intent) {
    this.#keep([...new Set([...this.#ids, intent.id])]);
    return this.#workspace.adopt(intent);
  }

  async drop({ id }) {
    await this.#workspace.examplesOf(id).saved();
    this.#keep(this.#ids.filter((other) => other !== id));
    this.#workspace.forgetIntent(id);
  }

  #keep(ids) {
    if (ids.length) localStorage.setItem(this.#storedAs, JSON.stringify(ids));
    else localStorage.removeItem(this.#storedAs);
  }
}

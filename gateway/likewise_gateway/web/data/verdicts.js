// The user's verdicts on a summary's concepts and sentences, until they are submitted. They live in the address.

import { remember } from "../lib/route.js";

/** What can be rated in a summary, by a key that is unique across both kinds. */
export function rateable(summary) {
  return new Map([
    ...summary.concepts.map(({ id, text }) => [conceptKey({ id }), { text, concept: id }]),
    ...summary.sentences.map(({ document, index, text }) => [
      sentenceKey({ document, index }),
      { text, document, index },
    ]),
  ]);
}

export function conceptKey({ id }) {
  return `c.${id}`;
}

export function sentenceKey({ document, index }) {
  return `s.${document}.${index}`;
}

export class Verdicts {
  /** By key, whether it is accepted. */
  #verdicts = new Map();
  #items;
  #onChange;

  constructor(items, parameters, onChange) {
    [this.#items, this.#onChange] = [items, onChange];
    for (const name of ["accept", "reject"]) {
      for (const key of parameters.getAll(name)) if (items.has(key)) this.#verdicts.set(key, name === "accept");
    }
  }

  /** True, false, or undefined if it has no verdict. */
  of(key) {
    return this.#verdicts.get(key);
  }

  get all() {
    return Array.from(this.#verdicts, ([key, accepted]) => ({ key, accepted, ...this.#items.get(key) }));
  }

  set(key, accepted) {
    if (accepted === undefined) this.#verdicts.delete(key);
    else this.#verdicts.set(key, accepted);
    const keys = (wanted) => this.all.filter(({ accepted }) => accepted === wanted).map(({ key }) => key);
    remember({ accept: keys(true), reject: keys(false) });
    this.#onChange();
  }

  /** The body of a feedback call. */
  get feedback() {
    const body = { accept: [], reject: [], accept_sentences: [], reject_sentences: [] };
    for (const { accepted, concept, document, index } of this.all) {
      const name = accepted ? "accept" : "reject";
      if (concept === undefined) body[`${name}_sentences`].push({ document, index });
      else body[name].push(concept);
    }
    return body;
  }
}

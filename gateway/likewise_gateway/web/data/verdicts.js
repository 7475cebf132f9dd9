// The user's verdicts on concepts and sentences. Until they are submitted, the tab keeps them for their intent.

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
  /** What may get one now, as `rateable` gives it. */
  items = new Map();
  /** By key. Each has its item too, as that may since have left the summary. */
  #pending;
  #inForce;
  #storedAs;
  #onChange;

  constructor({ id, intent, documents }, onChange) {
    const [name, nameBeforeAnyIntent] = [intent?.id ?? "", ""].map((own) => `likewise-verdicts ${id} ${own}`);
    const standing = [...stored(nameBeforeAnyIntent), ...stored(name)].filter(
      ({ concept, document }) => concept || documents.has(document),
    );
    sessionStorage.removeItem(nameBeforeAnyIntent);
    this.#pending = byKey(standing);
    const onSentences = intent?.feedback.filter(({ document }) => document);
    this.#inForce = new Map(onSentences?.map((verdict) => [sentenceKey(verdict), verdict]));
    [this.#storedAs, this.#onChange] = [name, onChange];
    this.#store();
  }

  /** True, false, or undefined if it has no verdict, either pending or in force. */
  of(key) {
    return (this.#pending.get(key) ?? this.#inForce.get(key))?.accepted;
  }

  /** The id of the verdict that `of` gives, if it has been submitted. */
  idOf(key) {
    return this.#pending.has(key) ? undefined : this.#inForce.get(key)?.id;
  }

  get pending() {
    return [...this.#pending.values()];
  }

  set(key, accepted) {
    if (accepted === undefined || accepted === this.#inForce.get(key)?.accepted) this.#pending.delete(key);
    else this.#pending.set(key, { ...this.items.get(key), key, accepted });
    this.#store();
    this.#onChange();
  }

  /** `send` gets the body of a feedback call. Verdicts that are given meanwhile stay pending. */
  async submit(send) {
    const sent = this.pending;
    const body = { accept: [], reject: [], accept_sentences: [], reject_sentences: [] };
    for (const { accepted, concept, document, index } of sent) {
      const name = accepted ? "accept" : "reject";
      if (concept === undefined) body[`${name}_sentences`].push({ document, index });
      else body[name].push(concept);
    }
    await send(body);
    this.#pending = byKey(stored(this.#storedAs)); // the user may have left, come back and given more
    for (const { key, accepted } of sent) if (this.#pending.get(key)?.accepted === accepted) this.#pending.delete(key);
    this.#store();
  }

  #store() {
    if (this.#pending.size) sessionStorage.setItem(this.#storedAs, JSON.stringify(this.pending));
    else sessionStorage.removeItem(this.#storedAs);
  }
}

function stored(name) {
  return JSON.parse(sessionStorage.getItem(name)) ?? [];
}

function byKey(verdicts) {
  return new Map(verdicts.map((verdict) => [verdict.key, verdict]));
}

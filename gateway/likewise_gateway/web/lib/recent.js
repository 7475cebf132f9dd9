/** A map that forgets what was used longest ago. */
export class Recent {
  #entries = new Map();
  #most;

  constructor(most) {
    this.#most = most;
  }

  async get(key, load) {
    const value = this.#entries.get(key) ?? (await load());
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.#most) this.#entries.delete(this.#entries.keys().next().value);
    return value;
  }
}

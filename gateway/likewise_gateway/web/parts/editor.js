// A PaQL editor: a transparent text area, over a coloured copy of its text.

import { fill, h } from "../lib/dom.js";
import { errorOffset, tokens } from "../lib/paql.js";

export class Editor {
  /** By column. */
  topics = new Map();
  #input;
  #copy = h("pre", { "aria-hidden": true });
  #message = h("p.editor-error", { id: "paql-error", role: "alert" });
  #errorAt = null;
  #tip;

  constructor(tip, { onEdit, onRun }) {
    this.#tip = tip;
    this.#input = h("textarea", {
      "aria-label": "PaQL",
      "aria-describedby": "paql-error",
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      oninput: () => {
        this.#errorAt = null;
        this.#paint();
        onEdit();
      },
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onRun(),
      onkeyup: ({ key }) => key.startsWith("Arrow") && this.#explainAtCaret(),
      onclick: () => this.#explainAtCaret(),
      onmousemove: ({ x, y }) => this.#explain(document.elementsFromPoint(x, y).find((span) => span.matches(".topic"))),
      onmouseleave: tip.hide,
      onblur: tip.hide,
    });
    this.element = h("div", {}, h("div.editor", {}, h("div.layers", {}, this.#copy, this.#input)), this.#message);
  }

  get value() {
    return this.#input.value;
  }

  set value(paql) {
    if (paql !== this.#input.value) this.#input.value = paql; // setting it moves the caret and forgets Undo
    this.showError(null);
  }

  showError(message) {
    this.#errorAt = message ? errorOffset(this.value, message) : null;
    this.#message.textContent = message ?? "";
    this.#input.ariaInvalid = message ? "true" : null;
    this.#paint();
  }

  #paint() {
    const all = tokens(this.value);
    const solid = this.#errorAt === null ? [] : all.filter(({ text, kind }) => text.trim() && kind !== "comment");
    const first = solid.find(({ end }) => end > this.#errorAt) ?? solid.at(-1);
    const name = first && this.value.slice(first.start).match(/^\w+\.\w+/); // as in P.merit
    const isFaulty = (token) =>
      token === first || (name && token.start > first.start && token.end <= first.start + name[0].length);
    const lines = [h("div.line")];
    for (const token of all) {
      token.text.split("\n").forEach((part, place) => {
        if (place) lines.push(h("div.line"));
        if (!part) return;
        const classes = ["span", token.kind, isFaulty(token) && "faulty"].filter(Boolean).join(".");
        lines.at(-1).append(classes === "span" ? part : h(classes, { "data-start": token.start }, part));
      });
    }
    fill(this.#copy, lines);
  }

  #explainAtCaret() {
    const caret = this.#input.selectionStart;
    const holdsCaret = ({ dataset, textContent }) =>
      caret >= dataset.start && caret - dataset.start <= textContent.length;
    this.#explain([...this.#copy.querySelectorAll(".topic")].find(holdsCaret));
  }

  #explain(span) {
    const topic = this.topics.get(span?.textContent.toLowerCase());
    if (topic) this.#tip.show(topic, span);
    else this.#tip.hide();
  }
}

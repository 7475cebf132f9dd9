// The panel beside a document or summary. On a phone it is a drawer at the bottom.

import { h } from "../lib/dom.js";
import { placeOf } from "../lib/place.js";
import { icon } from "./icons.js";

export function panel(label, ...sections) {
  const status = h("span", {}, label);
  const setOpen = (open) => (handle.ariaExpanded = open);
  const handle = h(
    "button.handle",
    { "aria-expanded": false, onclick: () => setOpen(handle.ariaExpanded === "false") },
    status,
    icon("up"),
  );
  // A click on a quoted sentence scrolls to it, behind the drawer.
  const body = h("div.panel-body", { onclick: ({ target }) => target.closest(".quote") && setOpen(false) }, sections);
  return {
    element: h("aside.panel", { "aria-label": label }, handle, body),
    /** What the closed drawer says. */
    setStatus: (text) => (status.textContent = text),
  };
}

/** A sentence in a panel's list, which scrolls the reader to it. */
export function quote(reader, sentence) {
  const { index, text } = sentence;
  const attributes = { dir: "auto", onclick: () => reader.reveal(index), "data-key": `quote ${index}` };
  return h("button.quote", attributes, h("span", { "data-place": placeOf(sentence) }, text));
}

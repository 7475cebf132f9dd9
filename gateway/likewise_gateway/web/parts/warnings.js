// What could not be read in a document.

import { h } from "../lib/dom.js";

export function warningList({ warnings }) {
  const items = warnings.map((warning) => h("li", {}, warning));
  return items.length > 0 && h("ul.warnings", { "aria-label": "What could not be read" }, items);
}

// A reader on its sheet of paper, under a toolbar.

import { h } from "../lib/dom.js";
import { count } from "../lib/text.js";
import { search } from "./search.js";

export function sheet({ content, reader, tools, parameters, signal }) {
  const keys = (names, effect) =>
    h(
      "span",
      {},
      names.map((name) => h("kbd", {}, name)),
      ` ${effect} `,
    );
  return h(
    "section.sheet",
    { "aria-label": "Document" },
    h("div.toolbar", {}, tools, search(reader, parameters.get("search"), signal)),
    h(
      "div.page",
      {},
      h("h1", { dir: "auto" }, content.name),
      h(
        "p.about",
        {},
        h("span", {}, count(content.sentence_count, "sentence")),
        h(
          "span.keys",
          { id: "reader-keys" },
          keys(["↑", "↓"], "move"),
          keys(["Space"], "highlight"),
          keys(["N"], "next marked"),
          keys(["X"], "dismiss"),
          keys(["/"], "search"),
        ),
      ),
      reader.element,
    ),
  );
}

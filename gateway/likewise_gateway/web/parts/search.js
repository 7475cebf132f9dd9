// Searching in a reader. Matches are painted over the text, which leaves its elements alone.

import { h } from "../lib/dom.js";
import { remember } from "../lib/route.js";
import { iconButton } from "./controls.js";

const MOST_MATCHES = 2000;

export function search(reader, initial, signal) {
  let matches = [];
  let current = 0;
  const status = h("span.matches", { role: "status" });
  const input = h("input", {
    type: "search",
    value: initial,
    placeholder: "Search",
    "aria-label": "Search in this document",
    oninput() {
      remember({ search: input.value || null });
      find();
      step(0);
    },
    onkeydown(event) {
      if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
      else if (event.key === "Escape" || event.key === "ArrowDown") reader.focus();
      else return;
      event.preventDefault();
    },
  });

  function find() {
    const words = input.value.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const pattern = new RegExp(words.replace(/\s+/g, "\\s+"), "giu");
    [matches, current] = [[], 0];
    for (const { firstChild: node } of words ? reader.pieces : []) {
      for (const { 0: found, index } of node?.data.matchAll(pattern) ?? []) {
        if (matches.length === MOST_MATCHES) return paint();
        const [startOffset, endOffset] = [index, index + found.length];
        matches.push(new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset }));
      }
    }
    paint();
  }

  function step(by) {
    if (!matches.length) return;
    current = (current + by + matches.length) % matches.length;
    paint();
    reader.scrollTo(matches[current].startContainer.parentElement);
  }

  function paint() {
    CSS.highlights?.set("match", new Highlight(...matches));
    CSS.highlights?.set("current-match", new Highlight(...matches.slice(current, current + 1)));
    const place = `${current + 1} of ${matches.length}${matches.length === MOST_MATCHES ? "+" : ""}`;
    status.textContent = matches.length ? place : input.value.trim() && "No match";
  }

  const jumpToSearch = (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    input.focus({ preventScroll: true });
    input.select();
  };
  addEventListener("keydown", jumpToSearch, { signal });
  signal.addEventListener("abort", () => CSS.highlights?.clear());
  find();
  return h(
    "div.search",
    { role: "search" },
    input,
    status,
    iconButton("up", "Previous match", { onclick: () => step(-1) }),
    iconButton("down", "Next match", { onclick: () => step(1) }),
  );
}

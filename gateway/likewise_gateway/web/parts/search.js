// Searching in a reader. Matches are painted over the text, which leaves its elements alone.

import { h } from "../lib/dom.js";
import { remember } from "../lib/route.js";
import { iconButton } from "./controls.js";

const MOST_MATCHES = 2000;
/** A keyboard has the first of each, and a typeset document the others. */
const LOOKALIKES = [/['‘’‚‛′ʼ]/g, /["“”„‟″«»]/g, /[-‐‑‒–—−]/g];

export function search(reader, initial, signal) {
  let matches = [];
  let current = 0;
  let searched;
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
    const words = input.value.trim();
    [matches, current] = [words ? ranges((searched ??= textOf(reader.element)), patternOf(words)) : [], 0];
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
    iconButton("up", "Previous match", { onclick: () => step(-1), "data-repeats": true }),
    iconButton("down", "Next match", { onclick: () => step(1), "data-repeats": true }),
  );
}

function patternOf(words) {
  const literal = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const lenient = LOOKALIKES.reduce((pattern, alike) => pattern.replace(alike, alike.source), literal);
  return new RegExp(lenient, "giu");
}

/** All its text as one string, so that a match may run over a sentence's end, and where each node starts in that. */
function textOf(element) {
  const pieces = [];
  let text = "";
  for (const block of element.querySelectorAll("p, h2")) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      pieces.push({ node, start: text.length });
      text += node.data;
    }
    text += "\n";
  }
  return { text, pieces };
}

function ranges({ text, pieces }, pattern) {
  const found = [];
  let place = 0;
  const pieceAt = (offset) => {
    while (pieces[place + 1]?.start <= offset) place++;
    return pieces[place];
  };
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const end = index + match.length;
    const [first, last] = [pieceAt(index), pieceAt(end - 1)];
    const [startOffset, endOffset] = [index - first.start, end - last.start];
    found.push(new StaticRange({ startContainer: first.node, endContainer: last.node, startOffset, endOffset }));
    if (found.length === MOST_MATCHES) break;
  }
  return found;
}

// A summary whose concepts and sentences can be accepted or rejected.

import { conceptKey, sentenceKey } from "../data/verdicts.js";
import { h } from "../lib/dom.js";
import { placeOf } from "../lib/place.js";
import { link } from "../lib/route.js";
import { slicer } from "../lib/text.js";
import { iconButton, oneAtATime } from "./controls.js";
import { icon } from "./icons.js";

/** `earlier` is the summary before the last change, if there was one. `undo` is as for the feedback panel. */
export function ratedSummary(summary, earlier, verdicts, undo) {
  const known = earlier && new Set(earlier.sentences.map(sentenceKey));
  const spans = Map.groupBy(
    summary.concepts.flatMap((concept) => concept.spans.map((span) => ({ ...span, concept }))),
    sentenceKey,
  );
  const item = (sentence, place) => {
    const key = sentenceKey(sentence);
    const before = summary.sentences[place - 1];
    const sameSource = before?.document === sentence.document && before.section === sentence.section;
    const source = [sentence.document_name, sentence.section].filter(Boolean).join(" › ");
    const href = link("show", { document: sentence.document, sentence: sentence.index });
    return h(
      `li.${verdictName(verdicts.of(key))}`,
      {},
      !sameSource && h("div.source", {}, h("a", { href }, source)),
      h(
        "p.prose",
        { dir: "auto", "data-place": placeOf(sentence) },
        known && !known.has(key) && h("span.badge.marked", {}, "New"),
        withConcepts(sentence, spans.get(key) ?? [], verdicts),
      ),
      verdictButtons(verdicts, key, "this sentence", undo),
    );
  };
  return h("ol.rated", {}, summary.sentences.map(item));
}

export function verdictButtons(verdicts, key, subject, undo) {
  const button = (name, verb, accepted) => {
    const pressed = verdicts.of(key) === accepted;
    const id = pressed && verdicts.idOf(key);
    const onclick = id ? oneAtATime(() => undo(`/${id}`)) : () => verdicts.set(key, pressed ? undefined : accepted);
    const attributes = { onclick, class: verdictName(accepted), "aria-pressed": pressed, "data-key": `${verb} ${key}` };
    return iconButton(name, `${verb} ${subject}`, attributes);
  };
  return h("span.verdict-buttons", {}, button("check", "Accept", true), button("cross", "Reject", false));
}

export function verdictName(accepted) {
  return { true: "accepted", false: "rejected" }[accepted] ?? "unrated";
}

/** Concepts overlap, and a word can be in only one button. The most useful concept, which comes first, gets it. */
function withConcepts(sentence, spans, verdicts) {
  const shown = [];
  for (const span of spans)
    if (shown.every(({ start, end }) => end <= span.start || span.end <= start)) shown.push(span);
  const slice = slicer(sentence.text);
  const nodes = [];
  let position = 0;
  for (const span of shown.sort((a, b) => a.start - b.start)) {
    const [start, end] = [span.start - sentence.start, span.end - sentence.start];
    nodes.push(slice(position, start), conceptButton(span, slice(start, end), verdicts));
    position = end;
  }
  return [nodes, slice(position)];
}

/** Not a button element, which could not wrap with the sentence. */
function conceptButton(span, text, verdicts) {
  const key = conceptKey(span.concept);
  const accepted = verdicts.of(key);
  const cycle = () => verdicts.set(key, { undefined: true, true: false }[accepted]);
  const onkeydown = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    cycle();
  };
  return h(
    `span.concept.${verdictName(accepted)}`,
    {
      role: "button",
      tabindex: 0,
      "aria-label": `${text}, ${verdictName(accepted)}`,
      "data-key": `${sentenceKey(span)} ${span.start}`,
      onclick: () => getSelection().isCollapsed && cycle(), // else the user is copying text
      onmousedown: (event) => event.detail > 1 && event.preventDefault(), // or the second click would select a word
      onkeydown,
    },
    accepted !== undefined && icon(accepted ? "check" : "cross"),
    text,
  );
}

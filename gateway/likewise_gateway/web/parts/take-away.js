// Copying or exporting the summary that is shown.

import { again } from "../data/steering.js";
import { h } from "../lib/dom.js";
import { saveFile } from "../lib/files.js";
import { oneAtATime } from "./controls.js";
import { icon } from "./icons.js";
import { toast } from "./notices.js";
import { answerOf } from "./summary.js";

const FORMATS = [
  { label: "Markdown", format: "markdown", suffix: "md" },
  { label: "CSV", format: "csv", suffix: "csv" },
  { label: "JSON", format: "json", suffix: "json" },
];

export function takeAway(workspace, summary) {
  const sentences = answerOf(summary);
  if (!sentences.length) return null;
  const copy = async () => {
    await navigator.clipboard.writeText(sentences.map(({ text }) => text).join("\n"));
    toast("The summary is copied.");
  };
  const exporter = ({ label, format, suffix }) => {
    const onclick = oneAtATime(async () => {
      const body = { ...again(summary), format };
      const file = await workspace.call("POST", "/summaries/export", { body, asFile: true });
      saveFile(file, `${workspace.collection.name} summary.${suffix}`);
    });
    return h("button.small", { onclick, "aria-label": `Export as ${label}` }, icon("download"), label);
  };
  // A page that comes over plain HTTP from another machine gets no clipboard.
  return h("div.row", {}, navigator.clipboard && h("button.small", { onclick: copy }, "Copy"), FORMATS.map(exporter));
}

// Summaries as files. Each takes a list of `{ name, example, summary }`, where an example is the user's own summary.

export const FORMATS = {
  Markdown: { extension: "md", type: "text/markdown", write: markdown },
  CSV: { extension: "csv", type: "text/csv", write: csv },
  JSON: { extension: "json", type: "application/json", write: json },
};

export function download(name, { extension, type, write }, entries) {
  const href = URL.createObjectURL(new Blob([write(entries)], { type }));
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function json(entries) {
  const summaries = entries.map(({ name, example, summary }) => ({ documents: [name], example, ...summary }));
  return `${JSON.stringify(summaries, null, 2)}\n`;
}

function csv(entries) {
  const rows = entries.flatMap(({ name, example, summary }) =>
    (summary.sentences.length ? summary.sentences : [{}]).map(({ index, text }) => [
      name,
      example,
      summary.confidence,
      summary.absent,
      index,
      text,
    ]),
  );
  const lines = [["document", "example", "confidence", "absent", "index", "text"], ...rows];
  // Without the byte-order mark, Excel does not read the file as UTF-8.
  return `\ufeff${lines.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value; // or a spreadsheet would run it as a formula
  return `"${inert.replaceAll('"', '""')}"`;
}

function markdown(entries) {
  const section = ({ name, example, summary }) => {
    const notes = [
      example && "Your example.",
      summary.absent && "Seems to lack the subject. Any sentences below are merely the nearest.",
      summary.reason,
    ];
    const note = notes.filter(Boolean).join(" ");
    const list = summary.sentences.map(({ text }) => `- ${literal(text)}`).join("\n");
    return [`## ${literal(name)}`, note && `*${literal(note)}*`, list].filter(Boolean).join("\n\n");
  };
  return `${entries.map(section).join("\n\n")}\n`;
}

function literal(text) {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>#&|~$]|^[-+]|(?<=^\d+)[.)]/g, "\\$&");
}

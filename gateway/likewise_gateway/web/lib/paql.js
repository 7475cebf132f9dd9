// As much of PaQL as it takes to colour it and to write a little. The server does the parsing.

const TOKEN =
  /(?<comment>--.*|\/\*[^]*?(?:\*\/|$))|(?<string>'[^']*'?)|(?<number>\d*\.?\d+(?:e[-+]?\d+)?|:[a-z_]\w*)|[a-z_]\w*|\s+|[^]/giu;
const KEYWORDS = new Set(
  `SELECT PACKAGE AS FROM REPEAT WHERE SUCH THAT MAXIMIZE MINIMIZE AND OR NOT BETWEEN IN
   COUNT SUM AVG MIN MAX COVERAGE AT MOST ONE PER EACH ROW BRINGS`.split(/\s+/),
);

export function tokens(paql) {
  return Array.from(paql.matchAll(TOKEN), ({ 0: text, index: start, groups }) => {
    let kind = Object.keys(groups).find((name) => groups[name]);
    if (KEYWORDS.has(text.toUpperCase())) kind = "keyword";
    if (/^topic_\d+$/i.test(text)) kind = "topic";
    return { text, start, end: start + text.length, kind };
  });
}

/** PaQL that selects just these sentences, each a `document` and an `index`. */
export function exactly(sentences) {
  const ofDocument = ([id, own]) => `S.document = '${id}' AND S.position IN (${own.map(({ index }) => index)})`;
  const byDocument = Map.groupBy(sentences, ({ document }) => document);
  const where = Array.from(byDocument, ofDocument).join("\n   OR ");
  return `SELECT PACKAGE(*) AS P FROM sentences S REPEAT 0\nWHERE ${where}\nMAXIMIZE COUNT(P.*);`;
}

/** Where in the PaQL an error from the server points, if it names a place. Its columns count code points. */
export function errorOffset(paql, message) {
  const [, line, column] = message.match(/^PaQL line (\d+), column (\d+)/) ?? [];
  if (!line) return null;
  const lines = paql.split("\n");
  const before = Array.from(lines[line - 1] ?? "").slice(0, column - 1);
  return [...lines.slice(0, line - 1), before.join("")].join("\n").length;
}

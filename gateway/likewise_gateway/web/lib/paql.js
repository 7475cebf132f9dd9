// As much of PaQL as it takes to colour it and to move its topic bounds. The server does the parsing.

const TOKEN =
  /(?<comment>--.*|\/\*[^]*?(?:\*\/|$))|(?<string>'[^']*'?)|(?<number>\d*\.?\d+(?:e[-+]?\d+)?|:[a-z_]\w*)|[a-z_]\w*|\s+|[^]/giu;
const KEYWORDS = new Set(
  `SELECT PACKAGE AS FROM REPEAT WHERE SUCH THAT MAXIMIZE MINIMIZE AND OR NOT BETWEEN IN
   COUNT SUM AVG MIN MAX COVERAGE AT MOST ONE PER EACH ROW BRINGS`.split(/\s+/),
);
// A bound may be scaled by a parameter, as in `2.5 * :stretch`.
const NUMBER = String.raw`-?\d*\.?\d+(?:e[-+]?\d+)?(?:\s*\*\s*:\w+)?`;
// Only a whole condition is a bound: `2 * SUM(P.topic_1) <= 3` is not one.
const BOUND = new RegExp(
  String.raw`(?<=\b(?:THAT|AND)\s+)SUM\s*\(\s*(?:\w+\.)?(?<column>topic_\d+)\s*\)\s*` +
    String.raw`(?:BETWEEN\s+(?<from>${NUMBER})\s+AND\s+(?<to>${NUMBER})|>=\s*(?<least>${NUMBER})|<=\s*(?<most>${NUMBER}))` +
    String.raw`(?=\s*(?:AND\b|M(?:AX|IN)IMIZE\b|;|$))`,
  "gid",
);

export function tokens(paql) {
  return Array.from(paql.matchAll(TOKEN), ({ 0: text, index: start, groups }) => {
    let kind = Object.keys(groups).find((name) => groups[name]);
    if (KEYWORDS.has(text.toUpperCase())) kind = "keyword";
    if (/^topic_\d+$/i.test(text)) kind = "topic";
    return { text, start, end: start + text.length, kind };
  });
}

/** By column, its `lower` and `upper` bound: the value, and where that is written. A side may be missing. */
export function bounds(paql, parameters = []) {
  const found = new Map();
  for (const { groups, indices } of code(paql).matchAll(BOUND)) {
    const column = groups.column.toLowerCase();
    const sides = found.get(column) ?? {};
    const note = (side, name, tighter) => {
      if (!groups[name]) return;
      const [number, parameter] = groups[name].toLowerCase().split(/\s*\*\s*:/);
      const value = Number(number) * (parameters.find(({ name }) => name === parameter)?.value ?? 1);
      if (tighter(value, sides[side]?.value ?? value) === value) {
        sides[side] = { value, place: indices.groups[name] };
      }
    };
    for (const name of ["from", "least"]) note("lower", name, Math.max);
    for (const name of ["to", "most"]) note("upper", name, Math.min);
    found.set(column, sides);
  }
  return found;
}

/** The PaQL with one bound moved, or added if it had none. */
export function withBound(paql, column, side, value) {
  const place = bounds(paql).get(column)?.[side]?.place;
  if (place) return paql.slice(0, place[0]) + value + paql.slice(place[1]);
  const bare = code(paql);
  const name = bare.match(/PACKAGE\s*\([^)]*\)\s*(?:AS\s+)?(\w+)/i)?.[1] ?? "P";
  const end = bare.search(/\bM(?:AX|IN)IMIZE\b|;|$/i);
  const joint = /\bSUCH\s+THAT\b/i.test(bare) ? "  AND" : "SUCH THAT";
  const condition = `SUM(${name}.${column}) ${side === "lower" ? ">=" : "<="} ${value}`;
  return `${paql.slice(0, end).trimEnd()}\n${joint} ${condition}\n${paql.slice(end)}`;
}

/** Where in the PaQL an error from the server points, if it names a place. Its columns count code points. */
export function errorOffset(paql, message) {
  const [, line, column] = message.match(/^PaQL line (\d+), column (\d+)/) ?? [];
  if (!line) return null;
  const lines = paql.split("\n");
  const before = Array.from(lines[line - 1] ?? "").slice(0, column - 1);
  return [...lines.slice(0, line - 1), before.join("")].join("\n").length;
}

/** The PaQL with its comments and strings blanked, and everything else in its place. */
function code(paql) {
  const blanked = ({ text, kind }) => (kind === "comment" || kind === "string" ? " ".repeat(text.length) : text);
  return tokens(paql).map(blanked).join("");
}

// The bounds that some PaQL puts on its topics, and moving them.

import { tokens } from "./paql.js";

// A bound may be a parameter, or be scaled by one, as in `2.5 * :stretch`.
const NUMBER = String.raw`(?:-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?:\s*\*\s*:\w+)?|:\w+)`;
const SUM = String.raw`(?<sum>SUM\s*\(\s*(?:\w+\.)?(?<column>topic_\d+)\s*\))`;
// Only a whole condition is a bound: `2 * SUM(P.topic_1) <= 3` is not one.
const FORMS = [
  String.raw`${SUM}\s*BETWEEN\s+(?<lower>${NUMBER})\s+AND\s+(?<upper>${NUMBER})`,
  String.raw`${SUM}\s*>=?\s*(?<lower>${NUMBER})`,
  String.raw`${SUM}\s*<=?\s*(?<upper>${NUMBER})`,
  String.raw`${SUM}\s*=\s*(?<both>${NUMBER})`,
  String.raw`(?<lower>${NUMBER})\s*<=?\s*${SUM}`,
  String.raw`(?<upper>${NUMBER})\s*>=?\s*${SUM}`,
  String.raw`(?<both>${NUMBER})\s*=\s*${SUM}`,
].map((form) => new RegExp(`^${form}$`, "id"));
const TIGHTER = { lower: Math.max, upper: Math.min };

/** By column, its `lower` and `upper` bound: the `value`, and `moved(value)` for the PaQL with another. */
export function bounds(paql, parameters = []) {
  const found = new Map();
  const bare = code(paql);
  for (const condition of conditions(suchThat(paql).words)) {
    const [start, end] = [condition[0].start, condition.at(-1).end];
    const { groups, indices } = FORMS.map((form) => form.exec(bare.slice(start, end))).find(Boolean) ?? {};
    if (!groups) continue;
    const column = groups.column.toLowerCase();
    const sides = found.get(column) ?? {};
    for (const [side, tighter] of Object.entries(TIGHTER)) {
      const written = groups[side] ?? groups.both;
      const value = written && valueOf(written, parameters);
      if (!written || tighter(value, sides[side]?.value ?? value) !== value) continue;
      const moved = (to) => {
        if (!groups.both) return spliced(paql, ...indices.groups[side].map((offset) => start + offset), to);
        const ends = side === "lower" ? `${to} AND ${written}` : `${written} AND ${to}`;
        return spliced(paql, start, end, `${groups.sum} BETWEEN ${ends}`);
      };
      sides[side] = { value, moved };
    }
    found.set(column, sides);
  }
  return found;
}

/** The PaQL with one bound moved, or added if it had none. */
export function withBound(paql, column, side, value, parameters) {
  const bound = bounds(paql, parameters).get(column)?.[side];
  if (bound) return bound.moved(value);
  const { words, end } = suchThat(paql);
  let before = paql.slice(0, end).trimEnd();
  if (isChoice(words)) {
    // AND binds more tightly than OR, so the bound would hold for the last alternative alone.
    const [from, to] = [words[0].start, words.at(-1).end];
    before = spliced(before, from, to, `(${paql.slice(from, to)})`);
  }
  const name = code(paql).match(/PACKAGE\s*\([^)]*\)\s*(?:AS\s+)?(\w+)/i)?.[1] ?? "P";
  const condition = `SUM(${name}.${column}) ${side === "lower" ? ">=" : "<="} ${value}`;
  return `${before}\n${words.length ? "  AND" : "SUCH THAT"} ${condition}\n${paql.slice(end)}`;
}

/** The `words` of that clause, each with its `depth` in brackets, and where the clause ends or would. */
function suchThat(paql) {
  let depth = 0;
  const all = tokens(paql)
    .filter(({ text, kind }) => text.trim() && kind !== "comment")
    .map(({ text, start, end }) => {
      if (text === ")") depth--;
      return { text: text.toUpperCase(), start, end, depth: text === "(" ? depth++ : depth };
    });
  const end = all.find(({ text }) => ["MAXIMIZE", "MINIMIZE", ";"].includes(text))?.start ?? paql.length;
  const that = all.findIndex(({ text }) => text === "THAT");
  return { words: that < 0 ? [] : all.slice(that + 1).filter(({ start }) => start < end), end };
}

function isChoice(words) {
  return words.some(({ text, depth }) => text === "OR" && depth === words[0].depth);
}

/** Those that must all hold, each as its words. What stands under OR need not. */
function conditions(words) {
  if (!words.length || isChoice(words)) return [];
  const outer = words.filter(({ depth }) => depth === words[0].depth);
  if (outer.length === 2 && outer[0].text === "(") return conditions(words.slice(1, -1));
  const joints = outer.filter(({ text }) => text === "AND" || text === "BETWEEN");
  const ands = joints.filter(({ text }, place) => text === "AND" && joints[place - 1]?.text !== "BETWEEN");
  if (!ands.length) return [words];
  const cuts = [-1, ...ands.map((and) => words.indexOf(and))];
  return cuts.flatMap((cut, place) => conditions(words.slice(cut + 1, cuts[place + 1])));
}

function valueOf(written, parameters) {
  const factor = (text) =>
    text.startsWith(":") ? (parameters.find(({ name }) => `:${name}` === text)?.value ?? 1) : Number(text);
  return written.split("*").reduce((product, text) => product * factor(text.trim().toLowerCase()), 1);
}

function spliced(text, start, end, replacement) {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** The PaQL with its comments and strings blanked, and everything else in its place. */
function code(paql) {
  const blanked = ({ text, kind }) => (kind === "comment" || kind === "string" ? " ".repeat(text.length) : text);
  return tokens(paql).map(blanked).join("");
}

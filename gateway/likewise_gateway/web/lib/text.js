// Offsets into text, and numbers in words.

/** The API counts code points, and JavaScript UTF-16 units. Returns a `slice` that counts as the API does. */
export function slicer(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (start, end) => text.slice(start, end);
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

export function shorten(text, most) {
  const points = Array.from(text);
  return points.length > most
    ? `${points
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

export function wordCount(sentences) {
  return sentences.reduce((sum, { text }) => sum + text.trim().split(/\s+/).length, 0);
}

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** A short stand-in for anything that JSON can hold, which changes when that does. This is FNV-1a. */
export function digest(value) {
  const text = JSON.stringify(value);
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++) hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return `${text.length} ${hash}`;
}

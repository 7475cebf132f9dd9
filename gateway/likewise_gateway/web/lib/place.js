// Where a sentence is, in the words of the exports.

/** As in "Carl, 1:05" or "p. 3". Null if the format tells none of it. */
export function placeOf({ speaker, time_s: seconds, page }) {
  return [speaker, seconds != null && clock(seconds), page && `p. ${page}`].filter(Boolean).join(", ") || null;
}

/** With its section, for a sentence that is shown outside its document. */
export function citationOf(sentence) {
  return [sentence.section, placeOf(sentence)].filter(Boolean).join(", ") || null;
}

function clock(seconds) {
  const padded = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:${padded(seconds / 60)}` : Math.floor(seconds / 60)}:${padded(seconds)}`;
}

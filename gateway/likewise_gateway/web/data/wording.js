// The API's messages are written for programs, and name fields and ids. Here they come to speak of what is on the page.

const REWORDINGS = [
  [/^There is no collection .*/s, "This collection has been deleted."],
  [/^(?:The collection has no|No collection has a|The) document \W?doc_.*/s, "That document has been deleted."],
  [
    /^(?:The collection has no|There is no saved|The) intent \W?int_.*(?:List|deleted).*/s,
    "That intent has been deleted.",
  ],
  [/^The collection has no job .*/s, "These summaries have been deleted. Get them again."],
  [/^The intent has no verdict .*/s, "That feedback has been undone already."],
  [/^The collection has no concept .*/s, "A concept that you rated is in no document now. Take back its verdict."],
  [/^These inputs name the .*/s, "The server has changed its models since this summary was made. Reload the page."],
  [/^documents: .*at most (\d+) items.*/s, "One summary can be of $1 documents at most. Choose fewer."],
  [/^This call was done before.*/s, "What this was for has been deleted."],
  [/: send it to POST \S+\/bulk\./, ". End its name in .csv, .jsonl or .xlsx, and add it again."],
  [/Raise max_words\./, "Raise “Most words”."],
  [/Raise the limits, or set readable to false\./, "Allow more words."],
  [/, or raise time_budget_ms\./, "."],
  [/Name some in `documents`\./, "Choose fewer."],
  [/Give an intent with a non-empty one\./, "Highlight a sentence first."],
  [/^(?:max_words|query|name|paql): /, (field) => `${LABELS[field.slice(0, -2)]}: `],
];
const LABELS = { max_words: "Most words", query: "Question", name: "Name", paql: "PaQL" };

export function plainly(message) {
  return REWORDINGS.reduce((text, [pattern, wording]) => text.replace(pattern, wording), message);
}

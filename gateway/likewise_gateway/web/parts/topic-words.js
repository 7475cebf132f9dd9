// A topic's words, in a tip beside whatever names the topic.

import { fill, h, withVariables } from "../lib/dom.js";

const WORDS = 8;
const MARGIN = 8;

export function topicTip(signal) {
  const element = h("div.tip", { id: "topic-tip", role: "tooltip", hidden: true });
  const hide = () => (element.hidden = true);

  function show(topic, anchor) {
    const words = topic.words.slice(0, WORDS);
    const heaviest = Math.max(...words.map(({ weight }) => weight));
    const item = ({ word, weight }) =>
      h("li", {}, h("span", {}, word), withVariables(h("span.bar"), { share: weight / heaviest }));
    fill(element, h("code", {}, topic.column), words.length ? h("ul", {}, words.map(item)) : h("p", {}, "No words."));
    element.hidden = false;
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = element;
    const fitsBelow = bottom + height + MARGIN < innerHeight;
    withVariables(element, {
      x: `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`,
      y: `${fitsBelow ? bottom + MARGIN / 2 : top - height - MARGIN / 2}px`,
    });
  }

  addEventListener("keydown", ({ key }) => key === "Escape" && hide(), { signal });
  addEventListener("scroll", hide, { signal });
  return { element, show, hide };
}

// What stands in for content that is not there.

import { h } from "../lib/dom.js";
import { redraw } from "../lib/route.js";

export function loading(text) {
  return h("p.loading", { role: "status" }, h("span.spinner"), text);
}

export function empty(title, advice, href, action) {
  return h("div.empty", {}, h("h1", {}, title), h("p", {}, advice), h("a.button.primary", { href }, action));
}

export function failed(error, retry = redraw) {
  return h(
    "div.problem",
    { role: "alert" },
    h("p", {}, error.message),
    h("button.small", { onclick: () => retry() }, "Try again"),
  );
}

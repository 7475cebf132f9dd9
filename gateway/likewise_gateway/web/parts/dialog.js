// A dialog of a few parts, each of which may end it.

import { wasAborted } from "../lib/async.js";
import { h } from "../lib/dom.js";
import { iconButton, oneAtATime } from "./controls.js";

/**
 * `content(action)` gives its parts. `action(work)` makes a handler that closes the dialog once the work is done, or
 * else says in it why not. The work gets a signal, which says that the user has closed it.
 */
export function openDialog(title, content) {
  const closing = new AbortController();
  const { signal } = closing;
  const refusal = h("p.refusal", { role: "alert" });
  const action = (work) =>
    oneAtATime(async (event) => {
      refusal.textContent = "";
      try {
        await work(signal, event);
        dialog.close();
      } catch (error) {
        if (signal.aborted) throw error;
        if (wasAborted(error)) return;
        refusal.textContent = error.message;
        refusal.scrollIntoView({ block: "nearest" });
      }
    });
  const close = iconButton("cross", "Close", { onclick: () => dialog.close() });
  const dialog = h(
    "dialog.parts",
    { "aria-labelledby": "dialog-title", onclose: () => (closing.abort(), dialog.remove()) },
    h("div.row.between", {}, h("h2", { id: "dialog-title", dir: "auto" }, title), close),
    content(action),
    refusal,
  );
  addEventListener("hashchange", () => dialog.close(), { signal });
  document.body.append(dialog);
  dialog.showModal();
}

export function part(title, hint, ...content) {
  return h("section", {}, h("h3", {}, title), hint && h("p.hint", {}, hint), content);
}

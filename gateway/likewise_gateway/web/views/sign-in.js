// Asking for an API key.

import { call } from "../data/api.js";
import { keepKey } from "../data/key.js";
import { fill, h } from "../lib/dom.js";
import { redraw } from "../lib/route.js";
import { field, oneAtATime } from "../parts/controls.js";

export function signIn({ root, problem }) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "aria-describedby": "refusal" });
  const onDevice = h("input", { type: "checkbox" });
  const refusal = h("p.refusal", { id: "refusal", role: "alert" }, problem);

  const onsubmit = oneAtATime(async () => {
    const key = input.value.trim();
    try {
      if (!/^[ -~]+$/.test(key)) throw new Error("That is not an API key. Copy it again, with nothing around it.");
      await call("GET", "collections", { withKey: key });
    } catch (error) {
      refusal.textContent =
        error.status === 401 ? "That key is not valid. Check it, or ask for a new one." : error.message;
      input.ariaInvalid = "true";
      return input.select();
    }
    keepKey(key, { onDevice: onDevice.checked });
    redraw();
  });

  fill(
    root,
    h(
      "div.welcome",
      {},
      h("h1", {}, h("mark", {}, "Highlight three,"), " ", h("span", {}, "get the rest.")),
      h("p.lead", {}, "Show Likewise what matters in a few documents, and it summarizes the others the same way."),
      h(
        "form.card",
        { onsubmit },
        field("API key", input),
        refusal,
        h("label.check", {}, onDevice, "Stay signed in on this device"),
        h("button.primary", {}, "Sign in"),
        h(
          "p.hint",
          {},
          "On your own computer, open the link that ",
          h("code", {}, "likewise serve"),
          " printed. Otherwise, ask whoever runs this server for a key.",
        ),
      ),
    ),
  );
  input.focus();
}

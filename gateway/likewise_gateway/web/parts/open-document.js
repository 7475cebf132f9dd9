// The one document that a view is about, which may be deleted before the view opens or while it is open.

import { fill } from "../lib/dom.js";
import { link, redraw, remember, route } from "../lib/route.js";
import { empty } from "./states.js";

/** The id that the address names, or else that of one to start with. If it is gone, says so and gives null. */
export function openDocument({ root, workspace, parameters, signal }) {
  const [first] = workspace.documents.keys();
  const id = parameters.get("document") ?? workspace.rest[0]?.id ?? first;
  if (!workspace.documents.has(id)) {
    fill(root, empty("That document is gone", "It was deleted or replaced.", link(route().view), "Open another"));
    return null;
  }
  remember({ document: id });
  workspace.addEventListener("change", () => workspace.documents.has(id) || redraw(), { signal });
  return id;
}

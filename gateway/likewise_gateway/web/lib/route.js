// Where the user is: `#/COLLECTION/VIEW?parameters`. In the fragment, none of it reaches a server's log.

export function route() {
  const [, collection = "", view = "", query = ""] = location.hash.match(/^#\/([\w-]*)\/?(\w*)\??(.*)/) ?? [];
  return { collection, view, parameters: new URLSearchParams(query) };
}

/** The address of a view of this collection, under the same intent unless `parameters` names another. */
export function link(view, parameters = {}) {
  const now = route();
  return address(now.collection, view, new URLSearchParams(), { intent: now.parameters.get("intent"), ...parameters });
}

export function go(href) {
  if (href === location.hash) redraw();
  else location.hash = href;
}

export function redraw() {
  dispatchEvent(new Event("hashchange"));
}

/** Records what a view has already drawn, so that a reload draws it again. With `step`, Back undoes it. */
export function remember(changes, { step = false } = {}) {
  const { collection, view, parameters } = route();
  const href = address(collection, view, parameters, changes);
  if (href !== location.hash) history[step ? "pushState" : "replaceState"](history.state, "", href);
}

function address(collection, view, parameters, changes) {
  for (const [name, value] of Object.entries(changes)) {
    parameters.delete(name);
    for (const item of [value].flat()) if (item != null) parameters.append(name, item);
  }
  parameters.sort(); // one place has one address, or Back could lead to where the user already is
  return `#/${collection}/${view}${parameters.size ? `?${parameters}` : ""}`;
}

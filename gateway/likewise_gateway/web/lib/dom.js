// Building elements. A string always becomes a text node, so no user's text is ever read as markup.

/** `h("a.button", { href, onclick }, "Text")`. Attributes and children that are null or false are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  for (const name of classes) element.classList.add(name);
  for (const child of present(children)) element.append(child);
  return element;
}

/** Replaces the children. The focus stays on the element with the same `data-key`, or else nearby. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const keyed = () => [...element.querySelectorAll("[data-key]")];
  const place = focused ? keyed().indexOf(focused) : -1;
  const content = new DocumentFragment();
  for (const child of present(children)) content.append(child);
  element.replaceChildren(content);
  if (focused) {
    const now = keyed();
    const same = focused.isConnected ? focused : now.find((other) => other.dataset.key === focused.dataset.key);
    (same ?? now[Math.min(place, now.length - 1)])?.focus({ preventScroll: true });
  }
  return element;
}

/** Sets CSS variables. The content security policy forbids a `style` attribute, but not this. */
export function withVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, value);
  return element;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

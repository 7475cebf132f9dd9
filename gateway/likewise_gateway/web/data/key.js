// The API key. It lasts as long as the tab unless the user asks, as another program may later serve this address.

import { sleep } from "../lib/async.js";

const NAME = "likewise-key";
const tabs = new BroadcastChannel(NAME);

export const keyEvents = new EventTarget();

export function key() {
  return sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);
}

export function keepKey(value, { onDevice = false } = {}) {
  sessionStorage.setItem(NAME, value);
  if (onDevice) localStorage.setItem(NAME, value);
}

export function forgetKey(reason) {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
  keyEvents.dispatchEvent(new CustomEvent("forgotten", { detail: reason }));
}

export function signOut() {
  tabs.postMessage({ signOut: true });
  forgetKey();
}

/** A link opened in a new tab starts with empty storage. */
export async function askOtherTabs() {
  if (key()) return;
  tabs.postMessage({ ask: true });
  const answered = new Promise((resolve) => keyEvents.addEventListener("shared", resolve, { once: true }));
  await Promise.race([answered, sleep(250)]);
}

tabs.onmessage = ({ data }) => {
  if (data.ask && key()) tabs.postMessage({ key: key() });
  if (data.signOut) forgetKey();
  if (data.key && !key()) {
    keepKey(data.key);
    keyEvents.dispatchEvent(new Event("shared"));
  }
};

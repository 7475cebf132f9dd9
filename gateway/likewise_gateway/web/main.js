// Signs the user in, and draws the view that the address names.

import { redeem } from "./data/api.js";
import { askOtherTabs, keepKey, key, keyEvents } from "./data/key.js";
import { Workspace } from "./data/workspace.js";
import { wasAborted } from "./lib/async.js";
import { fill, h } from "./lib/dom.js";
import { link, redraw, remember, route } from "./lib/route.js";
import { showConflicts } from "./parts/conflict-notice.js";
import { ignoreSecondClicks } from "./parts/controls.js";
import { drawHeader, STEPS } from "./parts/header.js";
import { showNotices, toast } from "./parts/notices.js";
import { empty, failed, loading } from "./parts/states.js";
import { collect } from "./views/collect.js";
import { collections } from "./views/collections.js";
import { rest } from "./views/rest.js";
import { review } from "./views/review.js";
import { sample } from "./views/sample.js";
import { show } from "./views/show.js";
import { signIn } from "./views/sign-in.js";
import { steer } from "./views/steer.js";
import { understand } from "./views/understand.js";

// A view takes `{ root, workspace, parameters, signal }`, and fills `root`. The signal says that the user has left.
const VIEWS = { collect, show, rest, review, sample, understand, steer };

const main = document.getElementById("main");
const workspaces = new Map();
let visit = new AbortController();
let signInProblem;

async function draw() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const root = h("div.view", {}, loading("Loading…"));
  const wasInUse = document.activeElement !== document.body;
  const kept = main.contains(document.activeElement) && document.activeElement.dataset.stays;
  await useSignInLink();
  if (signal.aborted) return;
  const scroll = history.state?.scroll;
  fill(main, root);
  scrollTo(0, 0);
  if (wasInUse && !document.activeElement.closest("header")) main.focus({ preventScroll: true });
  try {
    await drawView(root, signal);
    signal.throwIfAborted();
    if (scroll) scrollTo(0, scroll);
    if (kept) root.querySelector(`[data-stays="${kept}"]`)?.focus({ preventScroll: true });
  } catch (error) {
    if (signal.aborted || wasAborted(error)) return;
    const gone = error.status === 404;
    fill(root, gone ? empty("That is not here", error.message, "#/", "See your collections") : failed(error));
  }
}

async function drawView(root, signal) {
  const { collection, view, parameters } = route();
  if (!key() || !collection) {
    drawHeader(null, signal);
    document.title = "Likewise";
    return key() ? collections({ root, signal }) : signIn({ root, problem: signInProblem });
  }
  if (!workspaces.has(collection)) workspaces.set(collection, new Workspace(collection));
  const workspace = workspaces.get(collection);
  workspace.chooseIntent(parameters.get("intent"));
  drawHeader(workspace, signal);
  await workspace.load(signal);
  const name = Object.hasOwn(VIEWS, view) ? view : "collect";
  const step = STEPS.find(({ views }) => views.includes(name));
  document.title = `${step.label} · ${workspace.collection.name} · Likewise`;
  workspace.addEventListener("change", () => rememberIntent(workspace), { signal });
  document.addEventListener("visibilitychange", () => document.hidden || workspace.refresh(), { signal });
  signal.throwIfAborted();
  showConflicts(workspace, signal);
  workspace.changed();
  signal.throwIfAborted();
  if (name !== "collect" && !workspace.documents.size) {
    const advice = "Add a few that are alike, such as contracts, reports or articles.";
    return fill(root, empty("No documents yet", advice, `#/${collection}/collect`, "Add documents"));
  }
  await VIEWS[name]({ root, workspace, parameters, signal });
}

/** Only where the address names none that exists: it may already be that of the next view. */
function rememberIntent({ id, intent, intents }) {
  const { collection, view, parameters } = route();
  if (collection !== id || intents.some((other) => other.id === parameters.get("intent"))) return;
  remember({ intent: intent?.id });
  if (!parameters.has("intent")) return;
  toast("That intent has been deleted.");
  if (view === "rest") return; // it has the other intents on show already
  // All else that the address says was about that intent.
  history.replaceState(null, "", link(view === "review" ? "rest" : view, { document: parameters.getAll("document") }));
  redraw();
}

/** The link from `likewise serve` is `#code=CODE`, and may name a collection to open. */
async function useSignInLink() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  if (!location.hash.startsWith("#code=")) return;
  history.replaceState(null, "", parameters.has("collection") ? `#/${parameters.get("collection")}/show` : "#/");
  try {
    keepKey(await redeem(encodeURIComponent(parameters.get("code"))));
  } catch (error) {
    signInProblem = error.message;
  }
}

// A view is drawn after its data has come, which is too late for the browser to restore the scroll position.
history.scrollRestoration = "manual";
addEventListener(
  "scrollend",
  () => main.querySelector(".view > .loading") || history.replaceState({ ...history.state, scroll: scrollY }, ""),
);

// A file that misses the drop zone would replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

showNotices();
ignoreSecondClicks();
await askOtherTabs();
keyEvents.addEventListener("shared", draw);
keyEvents.addEventListener("forgotten", ({ detail }) => {
  signInProblem = detail;
  workspaces.clear();
  draw();
});
addEventListener("hashchange", draw);
draw();

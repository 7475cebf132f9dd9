// For each topic: its bounds, which can be dragged, and how much of it the examples and this summary hold.

import { fill, h, withVariables } from "../lib/dom.js";

const STEPS_IN_SCALE = 50;
const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

export class Chart {
  element = h("div.chart");
  #scale = 1;
  #dragging = false;
  #tip;
  #onMove;

  /** `onMove(column, side, value, settled)` is called all through a drag, and with `settled` at its end. */
  constructor(tip, onMove) {
    [this.#tip, this.#onMove] = [tip, onMove];
  }

  /**
   * A row has its `topic`, its `lower` and `upper` bound if it has them, the `summary`'s sum, the `examples`
   * (`name`, `sum`), and its `relaxed` bounds.
   */
  draw(rows) {
    if (this.#dragging) return;
    const values = rows.flatMap((row) => [row.lower, row.upper, row.summary, ...row.examples.map(({ sum }) => sum)]);
    const largest = Math.max(...values.filter(Number.isFinite));
    // The scale only grows, so that nothing jumps when a bound is moved in.
    if (largest > this.#scale) this.#scale = roundScale(largest);
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) =>
      withVariables(h("span", {}, short(share * this.#scale)), { at: share }),
    );
    fill(
      this.element,
      rows.map((row) => this.#row(row)),
      h("div.chart-row.axis", { "aria-hidden": true }, h("div.track", {}, ticks)),
      legend(rows),
    );
  }

  #row(row) {
    const { topic, summary, examples, relaxed } = row;
    const at = (value) => Math.max(0, Math.min(1, value / this.#scale));
    const mark = (selector, value, title) => withVariables(h(selector, { title }), { at: at(value) });
    const span = (selector, ...ends) =>
      withVariables(h(selector), { from: at(Math.min(...ends)), to: at(Math.max(...ends)) });
    const explain = ({ currentTarget }) => this.#tip.show(topic, currentTarget);
    const band = span("span.band", row.lower ?? 0, row.upper ?? Infinity);
    const range = h("span", {}, rangeText(row));
    const track = h(
      "div.track",
      {},
      band,
      relaxed.map(({ original, widened }) => span("span.widening", original, widened)),
      examples.map(({ name, sum }) => mark("span.example-mark", sum, `${name}: ${short(sum)}`)),
      summary !== undefined && mark("span.summary-mark", summary, `This summary: ${short(summary)}`),
    );
    const redraw = () => {
      withVariables(band, { from: at(row.lower ?? 0), to: at(row.upper ?? Infinity) });
      range.textContent = rangeText(row);
    };
    track.append(this.#handle(row, "lower", track, redraw), this.#handle(row, "upper", track, redraw));
    const sums = examples.map(({ sum }) => short(sum)).join(", ");
    return h(
      "div.chart-row",
      { role: "group", "aria-label": topic.column },
      h(
        "button.topic-name",
        {
          "aria-describedby": "topic-tip",
          "data-key": topic.column,
          onmouseenter: explain,
          onfocus: explain,
          onclick: explain,
          onmouseleave: this.#tip.hide,
          onblur: this.#tip.hide,
        },
        h("code", {}, topic.column),
        h("span", {}, topic.label),
      ),
      track,
      h(
        "div.figures",
        {},
        summary !== undefined && h("b", {}, h("span.unseen", {}, "This summary: "), summary.toFixed(2)),
        range,
        sums && h("span.unseen", {}, `Examples: ${sums}`),
      ),
      relaxed.map(({ side, original, widened }) =>
        h(
          "p.relaxed",
          {},
          h("span.badge", {}, "Relaxed"),
          ` The ${side} bound went from ${short(original, 4)} to ${short(widened, 4)}.`,
        ),
      ),
    );
  }

  #handle(row, side, track, redraw) {
    const scale = this.#scale;
    const { column, label } = row.topic;
    const value = () => row[side] ?? (side === "lower" ? 0 : scale);
    const place = () => {
      withVariables(handle, { at: Math.max(0, Math.min(1, value() / scale)) });
      handle.ariaValueNow = value();
      handle.ariaValueText = row[side] === undefined ? "No bound" : null;
    };
    const move = (wanted, settled) => {
      const [least, most] = side === "lower" ? [0, row.upper ?? scale] : [row.lower ?? 0, 2 * scale];
      row[side] = Math.max(least, Math.min(most, Number(wanted.toFixed(2))));
      place();
      redraw();
      this.#onMove(column, side, row[side], settled);
    };
    let moved = false;
    const handle = h(`span.bound.${side}`, {
      role: "slider",
      tabindex: 0,
      "aria-label": `${side === "lower" ? "Least" : "Most"} of ${column}, ${label}`,
      "aria-valuemin": 0,
      "aria-valuemax": scale,
      "data-key": `${column} ${side}`,
      onpointerdown: ({ pointerId }) => {
        handle.setPointerCapture(pointerId);
        [this.#dragging, moved] = [true, false];
      },
      onpointermove: ({ x, pointerId }) => {
        if (!handle.hasPointerCapture(pointerId)) return;
        const { left, width } = track.getBoundingClientRect();
        moved = true;
        move(scale * Math.min(1.1, (x - left) / width), false); // past the end, the scale grows
      },
      onlostpointercapture: () => {
        this.#dragging = false;
        if (moved) move(value(), true);
      },
      onkeydown: (event) => {
        const ends = { Home: 0, End: scale };
        if (event.key in ends) move(ends[event.key], true);
        else if (event.key in KEY_STEPS) move(value() + (KEY_STEPS[event.key] * scale) / STEPS_IN_SCALE, true);
        else return;
        event.preventDefault();
      },
    });
    place();
    return handle;
  }
}

function legend(rows) {
  const entry = (selector, text) => h("span", {}, h("span.swatch", {}, h(selector)), text);
  return h(
    "p.legend",
    { "aria-hidden": true },
    entry("span.band", "Allowed"),
    rows.some(({ examples }) => examples.length) && entry("span.example-mark", "An example"),
    entry("span.summary-mark", "This summary"),
    rows.some(({ relaxed }) => relaxed.length) && entry("span.widening", "Relaxed"),
  );
}

function rangeText({ lower, upper }) {
  if (upper === undefined) return lower === undefined ? "any" : `from ${short(lower)}`;
  return lower === upper ? `exactly ${short(upper)}` : `${short(lower ?? 0)} to ${short(upper)}`;
}

function short(value, decimals = 2) {
  return String(Number(value.toFixed(decimals)));
}

/** The next number whose quarters are round too. */
function roundScale(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}

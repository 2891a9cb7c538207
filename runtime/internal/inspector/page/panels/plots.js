import { get } from "../api.js";
import { textBox, wholeNumber } from "../box.js";
import { axisWidth, drawChart } from "../chart.js";
import { byId, element, list, setText, typed } from "../dom.js";
import { focusGame } from "../focus.js";
import { brief, colorAt, count } from "../format.js";
import { keepFresh, refuse, session } from "../session.js";
import { Viewport } from "./viewport.js";

const viewport = new Viewport();
/** @type {Series[]} */
let plots = [];
/** Each series' exact value at one tick. The lines cannot give it, since a long span is thinned. @type {Answers["readings"]} */
let readings = { tick: 0, readings: [] };
/** The tick that was chosen, and the one under the pointer. @type {{ pinned: number | null, hovered: number | null }} */
const cursor = { pinned: null, hovered: null };
let fetched = 0;
/** One width for every axis puts the cursor in one line. */
let axis = 0;

const chosen = () => cursor.hovered ?? cursor.pinned;

/** @param {number} tick */
const withinReach = (tick) => Math.min(Math.max(Math.round(tick), viewport.first), viewport.last);

/** @param {number | null} tick */
function pin(tick) {
  Object.assign(cursor, { pinned: tick === null ? null : withinReach(tick), hovered: null });
  if (cursor.pinned !== null) viewport.reveal(cursor.pinned);
  draw();
}

const showTick = textBox(typed("plot-tick", HTMLInputElement), (text) => {
  const tick = wholeNumber(text);
  const known = tick !== null && tick === withinReach(tick);
  refuse(known || !text.trim() ? "" : `The plots hold the ticks ${viewport.first} to ${viewport.last}, not "${text}".`);
  if (known || !text.trim()) pin(tick);
  return known;
});

/** @param {HTMLCanvasElement} canvas @param {(x: number) => number} tickAt */
function startPointer(canvas, tickAt) {
  /** @type {{ x: number, to: number, moved: boolean } | null} */
  let drag = null;
  canvas.addEventListener("pointerdown", ({ pointerId, offsetX }) => {
    canvas.setPointerCapture(pointerId);
    drag = { x: offsetX, to: viewport.span().to, moved: false };
  });
  canvas.addEventListener("pointermove", ({ offsetX }) => {
    if (drag) drag.moved ||= Math.abs(offsetX - drag.x) > 4;
    if (drag?.moved) viewport.moveTo(drag.to + tickAt(drag.x) - tickAt(offsetX));
    else cursor.hovered = withinReach(tickAt(offsetX));
    draw();
  });
  canvas.addEventListener("pointerup", ({ offsetX }) => {
    if (drag && !drag.moved) pin(tickAt(offsetX));
    drag = null;
  });
  canvas.addEventListener("pointerleave", () => {
    cursor.hovered = null;
    draw();
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    viewport.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), withinReach(tickAt(event.offsetX)));
    draw();
  });
}

/** Dims the ticks that a rewind has undone, and draws the cursor.
 * @param {import("../chart.js").Chart} chart @param {Reading | undefined} reading */
function annotate({ pen, x, y, left, right, bottom }, reading) {
  const [future, inSight] = [Math.max(x(viewport.now), left), (/** @type {number} */ at) => at >= left && at <= right];
  pen.fillStyle = "#11151db0";
  if (viewport.now < viewport.last) pen.fillRect(future, 0, right + 3 - future, bottom);
  pen.fillStyle = "#dde3ec";
  if (chosen() !== null && inSight(x(readings.tick))) pen.fillRect(Math.round(x(readings.tick)), 0, 1, bottom);
  if (reading && inSight(x(reading.tick))) pen.fillRect(x(reading.tick) - 2, y(reading.value) - 2, 5, 5);
}

const showPlots = list(
  byId("plot-list"),
  (/** @type {Series} */ { name }) => name,
  ({ name }) => {
    const [canvas, value, when] = [element("canvas"), element("span", "number"), element("small")];
    /** @type {import("../chart.js").Chart} */
    let chart;
    canvas.role = "img";
    startPointer(canvas, (x) => chart.tickAt(x));
    return [
      element("div", "plot", element("div", "heading", name, when, value), canvas),
      (series, index) => {
        const reading = readings.readings.find((other) => other.name === name);
        setText(value, reading ? brief(reading.value, 12) : "–");
        setText(when, reading && (chosen() !== null || reading.tick !== readings.tick) ? `at tick ${count(reading.tick)}` : "");
        // Only once every plot is in the list does each know its size.
        queueMicrotask(() => {
          chart = drawChart(canvas, [{ series, color: colorAt(index) }], { axis, span: viewport.span() });
          annotate(chart, reading);
        });
      },
    ];
  },
);

function draw() {
  showTick(String(chosen() ?? ""));
  byId("plot-live").ariaPressed = String(viewport.end === null && cursor.pinned === null);
  byId("plot-tools").hidden = plots.length === 0;
  showPlots(plots);
}

/** @param {number} factor */
function zoom(factor) {
  viewport.zoom(factor, cursor.pinned ?? undefined);
  draw();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [at, stride] = [cursor.pinned ?? viewport.now, event.shiftKey ? (session.state?.tick_rate ?? 1) : 1];
  const action = {
    ArrowLeft: () => pin(at - stride),
    ArrowRight: () => pin(at + stride),
    Home: () => pin(viewport.first),
    End: () => pin(viewport.last),
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    Escape: () => {
      pin(null);
      focusGame();
    },
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

async function fetchPlots() {
  const { tick = 0, timeline } = session.state ?? {};
  Object.assign(viewport, { now: tick, last: Math.max(timeline?.latest ?? 0, tick) });
  if (cursor.pinned !== null && cursor.pinned > viewport.last) cursor.pinned = null;
  const answer = await get("plots", Object.entries(viewport.span()));
  viewport.first = Math.min(answer.first, viewport.last);
  plots = answer.plots;
  axis = Math.max(...plots.map(({ values }) => axisWidth(values)));
  fetched++;
  draw();
}

async function fetchReadings() {
  readings = await get("readings", [["tick", chosen() ?? viewport.now]]);
  draw();
}

export function startPlots() {
  byId("plot-list").addEventListener("keydown", onKey);
  byId("plot-in").addEventListener("click", () => zoom(2));
  byId("plot-out").addEventListener("click", () => zoom(0.5));
  byId("plot-live").addEventListener("click", () => {
    viewport.reset();
    pin(null);
  });
  byId("plot-large").addEventListener("click", () => {
    byId("plot-large").ariaPressed = String(document.body.classList.toggle("large-plots"));
  });
  keepFresh(250, () => JSON.stringify([session.stamp, viewport.span()]), fetchPlots);
  keepFresh(40, () => (plots.length > 0 ? `${fetched} ${chosen()}` : null), fetchReadings);
}

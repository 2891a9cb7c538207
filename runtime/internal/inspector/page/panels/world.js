import { get } from "../api.js";
import { byId, element, list, setText, surface, swatch, typed } from "../dom.js";
import { brief, count, short } from "../format.js";
import { keepFresh, refresh, select, session } from "../session.js";
import { Camera } from "./camera.js";
import { drawGrid, drawRules, gridImage } from "./ground.js";
import { heldKeys, startInput } from "./input.js";
import { Marks } from "./marks.js";

/** @typedef {{ layer: Layer, marks: Marks, grid: ImageBitmap | null }} Shown */

const canvas = typed("picture", HTMLCanvasElement);
const camera = new Camera(canvas);
/** @type {Set<string>} */
const hidden = new Set();
/** @type {Shown[]} */
let layers = [];
/** The picture that the layers are of. @type {Frame | null} */
let frame = null;
let pointer = "";
let drawPending = false;

const visible = () => layers.filter(({ layer }) => !hidden.has(layer.name));
const isOn = (/** @type {string} */ id) => byId(id).ariaPressed === "true";

/** @type {(layers: Shown[]) => void} */
const showLegend = list(
  byId("layers"),
  ({ layer }) => layer.name,
  ({ layer }) => {
    const [figure, sample] = [element("small", "number"), swatch(layer.color)];
    const button = Object.assign(element("button", "", sample, layer.name, figure), {
      title: "Show or hide this layer",
    });
    button.addEventListener("click", () => {
      if (!hidden.delete(layer.name)) hidden.add(layer.name);
      showLegend(layers);
      redraw();
    });
    return [
      button,
      ({ layer, marks }) => {
        const colors = marks.colors();
        sample.style.background = colors.length > 0 ? `linear-gradient(135deg, ${colors[0]}, ${colors})` : layer.color;
        button.classList.toggle("hidden", hidden.has(layer.name));
        figure.hidden = layer.grid !== undefined;
        setText(figure, layer.in_view > marks.count ? `${short(marks.count)} of ${short(layer.in_view)}` : count(marks.count));
      },
    ];
  },
);

/** The selected entity may be missing from the sample, so it is drawn here too.
 * @param {CanvasRenderingContext2D} pen @param {Selected} place @param {Box} view @param {number} scale */
function drawSelection(pen, { x, y, size }, view, scale) {
  const [left, top] = [(x - view.left) * scale, (y - view.top) * scale];
  Object.assign(pen, { fillStyle: "#fff" }).fillRect(left - 1.5, top - 1.5, 3, 3);
  pen.beginPath();
  pen.arc(left, top, (size * scale) / 2 + 7, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: "#000a", lineWidth: 4 }).stroke();
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 1.5 }).stroke();
}

function followText() {
  if (!session.selected) return "select an entity to follow it";
  if (!frame?.selected) return `entity ${session.selected} cannot be followed: it is not alive, or has no position`;
  return `following entity ${frame.selected.id} at x ${brief(frame.selected.x)}  y ${brief(frame.selected.y)}`;
}

function draw() {
  drawPending = false;
  const [{ pen }, view, scale] = [surface(canvas), camera.view(), camera.scale];
  drawRules(pen, view, scale);
  for (const { marks, grid } of visible()) {
    if (grid) drawGrid(pen, grid, view, scale);
    else marks.draw(pen, view, scale);
  }
  if (frame?.selected) drawSelection(pen, frame.selected, view, scale);
  byId("fit").ariaPressed = String(camera.fitting);
  const hint = isOn("follow") ? followText() : "drag to pan · scroll to zoom · click to select · keys go to the game";
  setText(byId("readout"), [pointer || hint, ...heldKeys()].join("   "));
}

function redraw() {
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

/** @returns {[string, string | number][]} */
function request() {
  const view = camera.fitted || !camera.fitting ? Object.entries(camera.view()) : [];
  return session.selected ? [...view, [isOn("follow") ? "follow" : "select", session.selected]] : view;
}

async function update() {
  const next = await get("picture", request());
  layers = await Promise.all(
    next.layers.map(async (layer) => ({
      layer,
      marks: new Marks(layer, next.origin),
      grid: layer.grid ? await gridImage(layer) : null,
    })),
  );
  // How far things had spread says nothing about another run, or about a tick long before.
  if (frame && (next.run !== frame.run || next.tick < frame.tick - (session.state?.tick_rate ?? 0))) camera.fitted = null;
  frame = next;
  camera.fit(frame.bounds);
  if (frame.selected && isOn("follow")) Object.assign(camera, { x: frame.selected.x, y: frame.selected.y, fitting: false });
  byId("nothing").hidden = layers.length > 0;
  showLegend(layers);
  const began = performance.now();
  redraw();
  await new Promise(requestAnimationFrame);
  // A slow browser shares its processor with the game, so it rests for as long as it ran over.
  const late = performance.now() - began - 25;
  if (late > 0) await new Promise((resolve) => setTimeout(resolve, Math.min(late, 500)));
}

function startPointer() {
  /** @type {{ x: number, y: number, moved: boolean } | null} */
  let drag = null;
  const toWorld = (/** @type {MouseEvent} */ event) => camera.toWorld(event.offsetX, event.offsetY);
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!isOn("mouse") || event.button === 1) drag = { x: event.offsetX, y: event.offsetY, moved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const { offsetX: x, offsetY: y } = event;
    if (drag && (drag.moved || Math.hypot(x - drag.x, y - drag.y) > 4)) {
      camera.pan(x - drag.x, y - drag.y);
      byId("follow").ariaPressed = "false";
      drag = { x, y, moved: true };
    }
    pointer = `x ${brief(toWorld(event).x)}   y ${brief(toWorld(event).y)}`;
    redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !drag.moved && event.button === 0) {
      select(
        visible()
          .map(({ marks }) => marks.pick(toWorld(event), 8 / camera.scale))
          .findLast(Boolean) ?? 0,
      );
    }
    drag = null;
  });
  canvas.addEventListener("pointerleave", () => {
    pointer = "";
    redraw();
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), event.offsetX, event.offsetY);
    redraw();
  });
  startInput(canvas, toWorld);
}

export function startWorld() {
  startPointer();
  for (const id of ["mouse", "follow"]) {
    byId(id).addEventListener("click", () => {
      byId(id).ariaPressed = String(!isOn(id));
      refresh();
    });
  }
  byId("fit").addEventListener("click", () => {
    Object.assign(camera, { fitting: true, fitted: null });
    byId("follow").ariaPressed = "false";
    refresh();
  });
  new ResizeObserver(refresh).observe(canvas);
  canvas.focus();
  keepFresh(15, () => JSON.stringify([session.state?.paused ? session.stamp : performance.now(), camera.view()]), update);
}

import { get } from "../api.js";
import { byId, element, list, setText, surface, swatch, typed } from "../dom.js";
import { brief, count, short } from "../format.js";
import { keepFresh, refresh, select, session } from "../session.js";
import { Camera } from "./camera.js";
import { heldKeys, startInput, viewMoved } from "./input.js";
import { Items } from "./items.js";
import { drawRules } from "./rules.js";
import { knownImages, receiveImages } from "./sprites.js";

const canvas = typed("picture", HTMLCanvasElement);
const camera = new Camera(canvas);
/** @type {Set<string>} */
const hidden = new Set();
/** The buttons that steer the camera. @type {[string, Camera["mode"]][]} */
const modes = [
  ["game-view", "game"],
  ["follow", "follow"],
  ["fit", "fit"],
];
/** The latest display list. @type {Items | null} */
let items = null;
let pointer = "";
let drawPending = false;

const visible = () => items?.frame.layers.filter(({ name }) => !hidden.has(name)) ?? [];
const gameHasMouse = () => byId("mouse").ariaPressed === "true";

/** @type {(layers: Layer[]) => void} */
const showLegend = list(
  byId("layers"),
  (layer) => layer.name,
  (layer) => {
    const [figure, sample] = [element("small", "number"), swatch(layer.color)];
    const button = Object.assign(element("button", "", sample, layer.name, figure), {
      title: "Show or hide this layer",
    });
    button.addEventListener("click", () => {
      if (!hidden.delete(layer.name)) hidden.add(layer.name);
      showLegend(items?.frame.layers ?? []);
      redraw();
    });
    return [
      button,
      (layer) => {
        const [colors, drawn, inView] = [items?.colors(layer) ?? [], layer.end - layer.start, layer.in_view];
        sample.style.background = colors.length > 0 ? `linear-gradient(135deg, ${colors[0]}, ${colors})` : layer.color;
        button.classList.toggle("hidden", hidden.has(layer.name));
        figure.hidden = inView === undefined;
        setText(figure, inView && inView > drawn ? `${short(drawn)} of ${short(inView)}` : count(drawn));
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

/** @param {Frame} frame */
function followText(frame) {
  if (!session.selected) return "select an entity to follow it";
  if (!frame.selected) return `entity ${session.selected} cannot be followed: it is not alive, or has no position`;
  return `following entity ${frame.selected.id} at x ${brief(frame.selected.x)}  y ${brief(frame.selected.y)}`;
}

/** What is steering the camera. Until a script sets its own, the world is fitted. */
const steering = () => (camera.mode === "game" && !items?.frame.camera ? "fit" : camera.mode);

/** Blacks out what the player cannot see. @param {CanvasRenderingContext2D} pen @param {Box} seen @param {Box} view @param {number} scale */
function drawBorder(pen, { left, top, right, bottom }, view, scale) {
  pen.beginPath();
  pen.rect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.rect((left - view.left) * scale, (top - view.top) * scale, (right - left) * scale, (bottom - top) * scale);
  Object.assign(pen, { fillStyle: "#000" }).fill("evenodd");
}

function draw() {
  drawPending = false;
  if (!items) return;
  const [{ pen }, view, scale, { frame }] = [surface(canvas), camera.view(), camera.scale, items];
  const seen = steering() === "game" ? frame.camera : null;
  if (!seen) drawRules(pen, view, scale);
  const overlay = { start: frame.layers.at(-1)?.end ?? 0, end: items.count };
  for (const stretch of [...visible(), overlay]) items.draw(pen, stretch, view, scale);
  if (frame.selected) drawSelection(pen, frame.selected, view, scale);
  if (seen) drawBorder(pen, seen, view, scale);
  for (const [id, mode] of modes) byId(id).ariaPressed = String(steering() === mode);
  const hint =
    camera.mode === "follow" ? followText(frame) : "drag to pan · scroll to zoom · click to select · keys go to the game";
  setText(byId("readout"), [pointer || hint, ...heldKeys()].join("   "));
}

function redraw() {
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

/** @returns {[string, string | number][]} */
function request() {
  /** @type {[string, string | number][]} */
  const query = [...Object.entries(camera.view()), ["have", knownImages().join()]];
  if (camera.mode === "game") query.push(["camera", 1]);
  if (session.selected) query.push([camera.mode === "follow" ? "follow" : "select", session.selected]);
  return query;
}

async function update() {
  const [frame, last] = [await get("display", request()), items?.frame];
  items = new Items(frame, await receiveImages(frame));
  if (frame.texts.length > 0) await document.fonts.load("1px Game");
  // How far things had spread says nothing about another run, or about a tick long before.
  if (last && (frame.run !== last.run || frame.tick < last.tick - (session.state?.tick_rate ?? 0))) camera.fitted = null;
  if (steering() === "game" && frame.camera) camera.show(frame.camera, 0);
  if (steering() === "fit") camera.fit(frame.bounds);
  if (steering() === "follow" && frame.selected) Object.assign(camera, { x: frame.selected.x, y: frame.selected.y });
  viewMoved();
  byId("nothing").hidden = frame.layers.length > 0 || items.count > 0;
  byId("game-view").hidden = !frame.camera;
  showLegend(frame.layers);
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
  const toWorld = (/** @type {{ offsetX: number, offsetY: number }} */ event) => camera.toWorld(event.offsetX, event.offsetY);
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!gameHasMouse() || event.button === 1) drag = { x: event.offsetX, y: event.offsetY, moved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const { offsetX: x, offsetY: y } = event;
    if (drag && (drag.moved || Math.hypot(x - drag.x, y - drag.y) > 4)) {
      camera.pan(x - drag.x, y - drag.y);
      drag = { x, y, moved: true };
    }
    pointer = `x ${brief(toWorld(event).x)}   y ${brief(toWorld(event).y)}`;
    redraw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !drag.moved && event.button === 0) {
      select(
        visible()
          .map((layer) => items?.pick(layer, toWorld(event), 8 / camera.scale))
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
  byId("mouse").addEventListener("click", () => {
    byId("mouse").ariaPressed = String(!gameHasMouse());
  });
  for (const [id, mode] of modes) {
    byId(id).addEventListener("click", () => {
      Object.assign(camera, { mode: mode === "follow" && camera.mode === mode ? "free" : mode, fitted: null });
      refresh();
    });
  }
  new ResizeObserver(refresh).observe(canvas);
  canvas.focus();
  keepFresh(15, () => JSON.stringify([session.state?.paused ? session.stamp : performance.now(), camera.view()]), update);
}

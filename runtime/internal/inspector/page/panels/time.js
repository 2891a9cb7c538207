import { get } from "../api.js";
import { textBox, wholeNumber } from "../box.js";
import { byId, element, list, setText, typed } from "../dom.js";
import { bytes, count, duration } from "../format.js";
import { command, connected, refuse, session, watchSession } from "../session.js";

const scrub = typed("scrub", HTMLInputElement);
const speed = typed("speed", HTMLSelectElement);
const runs = typed("runs", HTMLSelectElement);
const usualSpeeds = [0.1, 0.25, 0.5, 1, 2, 4, 8];
let scrubbing = false;

const showTick = textBox(typed("tick", HTMLInputElement), (text) => {
  const tick = wholeNumber(text);
  if (tick === null && text.trim()) refuse(`A tick is a whole number, not "${text}".`);
  return tick !== null && command("rewind", { tick });
});

const showSpeeds = list(
  speed,
  (/** @type {number} */ factor) => factor,
  (factor) => [new Option(factor ? `${factor}×` : "max", String(factor)), () => {}],
);

const showRuns = list(
  runs,
  (/** @type {string[]} */ option) => option.join(),
  ([text, value]) => [new Option(text, value), () => {}],
);

/** @param {State} state */
function showTimeline({ timeline, tick: now }) {
  const first = timeline.kept[0] ?? now;
  const last = Math.max(timeline.latest, now);
  Object.assign(scrub, { min: first, max: last, value: now, disabled: timeline.kept.length === 0 });
  showTick(String(now));
  byId("kept").replaceChildren(
    ...timeline.kept.map((kept) => {
      const mark = element("i");
      mark.style.left = `${((kept - first) / Math.max(last - first, 1)) * 100}%`;
      return mark;
    }),
  );
  const use = `${timeline.kept.length} snapshots take ${bytes(timeline.bytes)} of ${bytes(timeline.budget)}.`;
  scrub.title = timeline.automatic
    ? `Drag to rewind. ${use}`
    : `This world is too large for automatic snapshots: press Keep. ${use}`;
  byId("keep").title = `Keep a snapshot of this moment to rewind to. ${use}`;
  byId("keep").hidden = timeline.automatic;
}

function show() {
  const { state, connection } = session;
  const pace = state?.paused ? "paused" : state?.replaying ? "replay" : "running";
  const status = !connected() ? "disconnected" : connection === "busy" ? "busy" : pace;
  byId("status").className = `badge ${status}`;
  setText(byId("status"), status);
  if (!state) return;
  const name = state.script.split(/[\\/]/).pop() ?? "";
  document.title = `${name} · ${connected() ? "ncsrun" : "disconnected"}`;
  document.body.classList.toggle("is-paused", state.paused);
  setText(byId("script"), name);
  setText(byId("entities"), count(state.entities));
  setText(byId("tick-time"), state.tick_ns ? duration(state.tick_ns) : "–");
  setText(byId("rate"), state.paused || connection !== "live" ? "–" : count(state.ticks_per_second));
  setText(byId("memory"), bytes(state.bytes));
  showSpeeds([...new Set([...usualSpeeds, state.speed || 1].toSorted((a, b) => a - b)), 0]);
  // Setting it only when the game's speed changes leaves an open menu alone.
  if (speed.dataset.actual !== String(state.speed)) speed.value = speed.dataset.actual = String(state.speed);
  runs.hidden = state.earlier_runs.length === 0;
  const earlier = state.earlier_runs.map(({ run, tick }) => [`Back to run ${run}, at tick ${count(tick)}`, String(run)]);
  showRuns([["Undo restart", ""], ...earlier.toReversed()]);
  if (!scrubbing) showTimeline(state);
}

/** One tick, or with Shift one second. @param {{ shiftKey: boolean }} event */
const stride = (event) => (event.shiftKey ? (session.state?.tick_rate ?? 1) : 1);
const togglePause = () => command("time", { paused: !session.state?.paused });
const step = (/** @type {{ shiftKey: boolean }} */ event) => command("step", { ticks: stride(event) });

/** @type {Promise<unknown>} */
let steppingBack = Promise.resolve();

/** Each step counts from where the last one ended, however quickly they are asked for. @param {MouseEvent} event */
function stepBack(event) {
  steppingBack = Promise.allSettled([steppingBack]).then(async () => {
    const { tick, timeline } = await get("state");
    await command("rewind", { tick: Math.max(tick - stride(event), timeline.kept[0] ?? 0) });
  });
}

function restart() {
  const question = "This world may be too large for --rewind-memory, and then a restart cannot be undone. Restart?";
  if (session.state?.timeline.automatic || session.state?.replaying || confirm(question)) command("restart");
}

export function startTime() {
  speed.addEventListener("change", () => command("time", { speed: Number(speed.value) }));
  runs.addEventListener("change", () => {
    command("rewind", { run: Number(runs.value) });
    runs.value = "";
  });
  byId("pause").addEventListener("click", togglePause);
  byId("step").addEventListener("click", step);
  byId("back").addEventListener("click", stepBack);
  byId("restart").addEventListener("click", restart);
  byId("keep").addEventListener("click", () => command("keep"));
  scrub.addEventListener("input", () => {
    scrubbing = true;
    showTick(scrub.value);
  });
  scrub.addEventListener("change", async () => {
    await command("rewind", { tick: Number(scrub.value) });
    scrubbing = false;
  });
  scrub.addEventListener("pointerup", () => {
    scrubbing = false;
  });
  addEventListener("keydown", (event) => {
    const action = { F8: togglePause, F9: step }[event.key];
    if (action) event.preventDefault();
    action?.(event);
  });
  watchSession(show);
}

import { byId, element, setText, typed } from "../dom.js";
import { bytes, count, duration } from "../format.js";
import { command, followState, session } from "../session.js";

const scrub = typed("scrub", HTMLInputElement);
const tick = typed("tick", HTMLInputElement);
const speed = typed("speed", HTMLSelectElement);
let scrubbing = false;

/** @param {State} state */
function showTimeline({ timeline, tick: now }) {
  const first = timeline.kept[0] ?? now;
  const last = Math.max(timeline.latest, now);
  Object.assign(scrub, { min: first, max: last, value: now, disabled: timeline.kept.length === 0 });
  if (document.activeElement !== tick) tick.value = String(now);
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
  const { state, connected } = session;
  const status = !connected ? "disconnected" : state?.paused ? "paused" : state?.replaying ? "replay" : "running";
  Object.assign(byId("status"), { className: `badge ${status}`, textContent: status });
  if (!state) return;
  const name = state.script.split(/[\\/]/).pop() ?? "";
  document.title = `${name} · ncsrun`;
  document.body.classList.toggle("is-paused", state.paused);
  setText(byId("script"), name);
  setText(byId("entities"), count(state.entities));
  setText(byId("tick-time"), duration(state.tick_ns));
  setText(byId("rate"), state.paused ? "–" : count(state.ticks_per_second));
  setText(byId("memory"), bytes(state.bytes));
  if (document.activeElement !== speed) speed.value = String(state.speed);
  if (!scrubbing) showTimeline(state);
}

/** @param {number} target */
async function rewind(target) {
  await command("rewind", { tick: target });
  scrubbing = false;
}

/** One tick, or with Shift one second. @param {{ shiftKey: boolean }} event */
const stride = (event) => (event.shiftKey ? (session.state?.tick_rate ?? 1) : 1);
const togglePause = () => command("time", { paused: !session.state?.paused });
const step = (/** @type {{ shiftKey: boolean }} */ event) => command("step", { ticks: stride(event) });

export function startTime() {
  speed.append(...[0.1, 0.25, 0.5, 1, 2, 4, 8, 0].map((factor) => new Option(factor ? `${factor}×` : "max", String(factor))));
  speed.addEventListener("change", () => command("time", { speed: Number(speed.value) }));
  byId("pause").addEventListener("click", togglePause);
  byId("step").addEventListener("click", step);
  byId("back").addEventListener("click", (event) => rewind(Math.max((session.state?.tick ?? 0) - stride(event), 0)));
  byId("restart").addEventListener("click", () => command("restart"));
  byId("keep").addEventListener("click", () => command("keep"));
  scrub.addEventListener("input", () => {
    scrubbing = true;
    tick.value = scrub.value;
  });
  scrub.addEventListener("change", () => rewind(Number(scrub.value)));
  scrub.addEventListener("pointerup", () => {
    scrubbing = false;
  });
  tick.addEventListener("change", () => rewind(Number(tick.value)).then(() => tick.blur()));
  addEventListener("keydown", (event) => {
    const action = { F8: togglePause, F9: step }[event.key];
    if (action) event.preventDefault();
    action?.(event);
  });
  followState(show);
}

import { get } from "../api.js";
import { drawChart } from "../chart.js";
import { byId, element, list, setText, swatch } from "../dom.js";
import { colorAt, count, duration, short } from "../format.js";
import { command, session, whileVisible } from "../session.js";

/** The mean time in a tick over about the last second. @param {System} system */
function recent({ history }) {
  const latest = history.values.slice(-10);
  return latest.reduce((sum, value) => sum + value, 0) / Math.max(latest.length, 1);
}

/** @param {System} system */
function details(system) {
  const line = (/** @type {string} */ label, /** @type {string | undefined} */ text) =>
    text ? [element("div", "", element("small", "", `${label} `), text)] : [];
  return [
    ...line("at", system.position),
    ...line("ran", `${count(system.runs)} times, ${duration(system.p50_ns)} at the median`),
    ...line("reads", system.reads?.toSorted().join(", ")),
    ...line("writes", system.writes?.toSorted().join(", ")),
    ...(system.notes ?? []).map((note) =>
      element(
        "div",
        "note",
        element("small", "", note.exits ? `${note.position} · ${count(note.exits)} side exits` : note.position),
        element("code", "", note.source.trim()),
        note.reason,
        element("div", "dim", note.advice),
      ),
    ),
  ];
}

/** @param {System} first @returns {[HTMLElement, (system: System, index: number) => void]} */
function row({ name }) {
  const on = Object.assign(element("input"), { type: "checkbox", title: `Run ${name}` });
  const [mode, work, time, chart] = [element("span"), element("small"), element("span", "number"), element("canvas")];
  const label = element("div", "", element("h3", "", name), element("div", "heading", mode, work));
  const more = element("div", "more");
  const whole = element("details", "system", element("summary", "", on, label, chart, time), more);
  on.addEventListener("change", () => command("switch", { system: name, on: on.checked }));
  return [
    whole,
    (system, index) => {
      const state = system.suspended ? "suspended" : system.mode;
      on.checked = system.on;
      whole.classList.toggle("off", !system.on);
      Object.assign(mode, { className: `badge ${state}`, textContent: state });
      const visits = system.visits ? `${short(Math.ceil(system.visits / Math.max(system.runs, 1)))} a run` : "";
      setText(work, [visits, system.side_exits ? `${short(system.side_exits)} exits` : ""].filter(Boolean).join(" · "));
      setText(time, duration(recent(system)));
      drawChart(chart, [{ series: system.history, color: colorAt(index) }], { fromZero: true });
      more.replaceChildren(...details(system));
    },
  ];
}

export function startSystems() {
  const show = list(byId("system-list"), (system) => system.name, row);
  whileVisible("systems", 300, async () => {
    const { systems } = await get("systems");
    const total = systems.reduce((sum, system) => sum + recent(system), 0);
    const step = 1e9 / (session.state?.tick_rate ?? 60);
    setText(byId("budget-text"), `${duration(total)} a tick, ${Math.round((100 * total) / step)}% of the ${duration(step)} step`);
    byId("budget").replaceChildren(
      ...systems.map((system, index) => Object.assign(swatch(colorAt(index), recent(system) / total), { title: system.name })),
    );
    show(systems);
  });
}

import { get } from "../api.js";
import { drawChart } from "../chart.js";
import { byId, element, list, setText, swatch } from "../dom.js";
import { colorAt, count, duration, short } from "../format.js";
import { command, session, whileVisible } from "../session.js";

/** @param {System} system */
const timePerTick = ({ recent }) => recent.total_ns / Math.max(recent.ticks, 1);

/** The badge already tells of none or all. @param {number} share of the time */
const interpreted = (share) => (share >= 0.005 && share < 0.995 ? `${Math.round(100 * share)}% interpreted` : "");

/** @param {(string | number | undefined)[]} parts */
const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** What a run of the present code does. @param {System} system */
function recentWork({ recent, interpreted_share: share }) {
  const { ticks, runs, visits, side_exits: exits } = recent;
  if (runs === 0) return ticks === 0 ? "not timed yet" : "idle";
  return joined(visits && `${short(visits / runs)} a run`, exits && `${short(exits / runs)} exits`, interpreted(share));
}

/** @param {Work} work */
function summary({ runs, total_ns: total, side_exits: exits }) {
  if (runs === 0) return "";
  const time = `${count(runs)} ${runs === 1 ? "run" : "runs"} of ${duration(total / runs)}`;
  return joined(time, exits && `${count(exits)} side exits`);
}

/** Pairs of a label and its text. @param {System} system */
function facts(system) {
  return Object.entries({
    at: system.position,
    reads: system.reads?.toSorted().join(", "),
    writes: system.writes?.toSorted().join(", "),
    lately: summary(system.recent),
    "since it was loaded": summary(system.since_load),
  }).flatMap(([label, text]) => (text ? [[label, text]] : []));
}

/** Leaves a figure alone while it is selected, so that it can be copied. @param {HTMLElement} node @param {string} text */
function setFigure(node, text) {
  const selection = getSelection();
  if (!node.textContent || selection?.isCollapsed || !selection?.containsNode(node, true)) setText(node, text);
}

/** @param {HTMLElement} parent @returns {(facts: string[][]) => void} */
function factList(parent) {
  return list(
    parent,
    ([label]) => label,
    ([label]) => {
      const value = element("span");
      return [element("div", "", element("small", "", `${label} `), value), ([, text]) => setFigure(value, text)];
    },
  );
}

/** @param {HTMLElement} parent @returns {(notes: Note[]) => void} */
function noteList(parent) {
  return list(
    parent,
    (note) => JSON.stringify({ ...note, exits: 0 }),
    ({ position, source, reason, advice }) => {
      const total = element("span");
      const [place, code] = [element("small", "", position, total), element("code", "", source.trim())];
      return [
        element("div", "note", place, code, reason, element("div", "dim", advice)),
        ({ exits }) => setFigure(total, exits ? ` · ${count(exits)} side exits so far` : ""),
      ];
    },
  );
}

/** @param {System} first @returns {[HTMLElement, (system: System, index: number) => void]} */
function row({ name }) {
  const on = Object.assign(element("input"), { type: "checkbox", title: `Run ${name}` });
  const [mode, work, time, chart] = [element("span"), element("small"), element("span", "number"), element("canvas")];
  const label = element("div", "", element("h3", "", name), element("div", "heading", mode, work));
  const [error, factsPart, notesPart] = [element("pre", "failure"), element("div", "facts"), element("div", "facts")];
  const [showFacts, showNotes] = [factList(factsPart), noteList(notesPart)];
  const more = element("div", "more", error, factsPart, notesPart);
  const whole = element("details", "system", element("summary", "", on, label, chart, time), more);
  on.addEventListener("change", () => command("switch", { system: name, on: on.checked }));
  return [
    whole,
    (system, index) => {
      const state = system.suspended ? "suspended" : system.mode;
      on.checked = system.on;
      whole.classList.toggle("off", !system.on);
      whole.open ||= Boolean(system.error) && !error.textContent;
      mode.className = `badge ${state}`;
      setText(mode, state);
      setText(work, system.suspended ? "" : recentWork(system));
      setText(time, system.recent.runs > 0 ? duration(timePerTick(system)) : "–");
      setText(error, system.error ?? "");
      drawChart(chart, [{ series: system.history, color: colorAt(index) }], { fromZero: true });
      showFacts(facts(system));
      showNotes(system.notes ?? []);
    },
  ];
}

const showStartups = list(
  byId("startup-list"),
  (/** @type {Startup} */ startup) => JSON.stringify(startup),
  ({ name, mode, total_ns: total, interpreted_ns: slow }) => {
    const [badge, share] = [element("span", `badge ${mode}`, mode), element("small", "", interpreted(slow / total))];
    return [element("div", "startup heading", name, badge, share, element("span", "number", duration(total))), () => {}];
  },
);

/** @param {System[]} systems */
function showBudget(systems) {
  const total = systems.reduce((sum, system) => sum + timePerTick(system), 0);
  const step = 1e9 / (session.state?.tick_rate ?? 60);
  const share = `${duration(total)} a tick, ${Math.round((100 * total) / step)}% of the ${duration(step)} step`;
  setText(byId("budget-text"), systems.some(({ recent }) => recent.ticks > 0) ? share : "The next tick will be timed.");
  byId("budget").replaceChildren(
    ...systems.map((system, i) => Object.assign(swatch(colorAt(i), timePerTick(system) / (total || 1)), { title: system.name })),
  );
}

export function startSystems() {
  const show = list(byId("system-list"), (system) => system.name, row);
  whileVisible("systems", 300, async () => {
    const { systems, startups } = await get("systems");
    showBudget(systems);
    show(systems);
    // A world that was loaded or rewound has not timed its startups.
    const timed = startups.filter(({ runs }) => runs > 0);
    showStartups(timed);
    byId("startups").hidden = timed.length === 0;
  });
}

import { get } from "../api.js";
import { byId, element, list, setText } from "../dom.js";
import { brief, count, pathText } from "../format.js";
import { refresh, select, session, whileVisible } from "../session.js";

const pageSize = 5;
/** The first run shown of each task that has been paged. @type {Map<string, number>} */
const offsets = new Map();

/** @param {TaskFrame} frame @param {number} depth */
function frameText({ position, source, label, locals }, depth) {
  const values = locals.values.map(({ path, kind, value }) => {
    return `${pathText(path)} = ${kind === "string" ? JSON.stringify(value) : brief(value, 9)}`;
  });
  const place = `${depth > 0 ? `awaiting ${locals.name}, ` : ""}${position}${label ? ` · ${label}` : ""}`;
  return [place, source, [...values, ...(locals.truncated ? ["…"] : [])].join("\n")];
}

/** @param {Run} run */
function dueText({ turns, frames }) {
  if (frames.length === 0) return "begins at its next turn";
  const seconds = brief(turns / (session.state?.tick_rate ?? 60), 3);
  return turns > 1 ? `goes on in ${count(turns)} turns, ${seconds} s` : "goes on at its next turn";
}

/** Rows are kept by their place, since a run has no name. @returns {[HTMLElement, (run: [number, Run]) => void]} */
function runRow() {
  const [due, owner, frames] = [element("span"), element("button", "quiet"), element("div")];
  owner.addEventListener("click", () => select(Number(owner.value)));
  const showFrames = list(
    frames,
    (/** @type {[number, TaskFrame]} */ [depth]) => depth,
    () => {
      const parts = [element("small"), element("code"), element("pre")];
      return [
        element("div", "frame", ...parts),
        ([depth, frame]) => {
          for (const [i, text] of frameText(frame, depth).entries()) setText(parts[i], text);
        },
      ];
    },
  );
  return [
    element("div", "run", element("div", "heading", due, owner), frames),
    ([, run]) => {
      setText(due, dueText(run));
      setText(owner, `entity ${run.entity} →`);
      Object.assign(owner, { value: run.entity, hidden: !run.entity });
      showFrames([...run.frames.entries()]);
    },
  ];
}

/** @param {Task} first @returns {[HTMLElement, (task: Task) => void]} */
function card({ name }) {
  const [range, runs] = [element("small", "range"), element("div")];
  const [previous, next] = [-1, 1].map((direction) => {
    const button = Object.assign(element("button", "", direction < 0 ? "‹" : "›"), {
      ariaLabel: direction < 0 ? "Previous runs" : "Next runs",
    });
    button.addEventListener("click", () => {
      offsets.set(name, Math.max((offsets.get(name) ?? 0) + direction * pageSize, 0));
      refresh();
    });
    return button;
  });
  const showRuns = list(runs, ([place]) => place, runRow);
  return [
    element("div", "card task", element("div", "heading", element("h3", "", name), range, previous, next), runs),
    (task) => {
      const [offset, paged] = [offsets.get(name) ?? 0, task.count > pageSize];
      const total = `${count(task.count)} ${task.count === 1 ? "run" : "runs"}`;
      setText(range, paged ? `${count(offset + 1)}–${count(offset + task.runs.length)} of ${total}` : total);
      Object.assign(previous, { hidden: !paged, disabled: offset === 0 });
      Object.assign(next, { hidden: !paged, disabled: offset + pageSize >= task.count });
      showRuns([...task.runs.entries()]);
    },
  ];
}

/** @param {number} offset */
async function page(offset) {
  const query = Object.entries({ offset, limit: pageSize });
  return (await get("tasks", query)).tasks;
}

/** @param {Task} task as on its first page */
async function turned(task) {
  const lastPage = Math.max(Math.floor((task.count - 1) / pageSize) * pageSize, 0);
  const offset = Math.min(offsets.get(task.name) ?? 0, lastPage);
  offsets.set(task.name, offset);
  return offset === 0 ? task : ((await page(offset)).find(({ name }) => name === task.name) ?? task);
}

export function startTasks() {
  const show = list(byId("task-list"), (task) => task.name, card);
  whileVisible("tasks", 500, async () => show(await Promise.all((await page(0)).map(turned))));
}

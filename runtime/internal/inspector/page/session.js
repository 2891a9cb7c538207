// What the panels share: the latest state, the selection, and a way to stay fresh.
import { get, post, Refusal } from "./api.js";
import { byId } from "./dom.js";

export const session = {
  /** @type {State | null} */
  state: null,
  /** "busy" while an answer is overdue; "replaced" if another run has taken the address.
   * @type {"live" | "busy" | "stopped" | "replaced"} */
  connection: "live",
  /** Why the last command was refused, or "". */
  refusal: "",
  /** The selected entity, or 0. */
  selected: 0,
  /** The entities that were selected before it, oldest first. @type {number[]} */
  visited: [],
  /** Changes whenever what the panels show may have. */
  stamp: "",
};

export const connected = () => session.connection === "live" || session.connection === "busy";

/** @type {Set<() => void>} */
const sleepers = new Set();
let edits = 0;

/** Has every panel look again now. */
export function refresh() {
  edits++;
  for (const wake of sleepers) wake();
}

/** @param {number} milliseconds @returns {Promise<void>} */
function sleep(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => {
      sleepers.delete(wake);
      resolve();
    };
    sleepers.add(wake);
    setTimeout(wake, milliseconds);
  });
}

/**
 * Runs update again and again, never two at once, whenever key gives something
 * new. A key of null means that the panel is out of sight.
 * @param {number} interval in milliseconds
 * @param {() => string | null} key
 * @param {() => Promise<void>} update
 */
export async function keepFresh(interval, key, update) {
  let shown = "";
  for (;;) {
    const began = performance.now();
    const wanted = key();
    if (wanted !== null && `${edits} ${wanted}` !== shown && !document.hidden) {
      shown = `${edits} ${wanted}`;
      await update().catch((error) => {
        shown = "";
        if (!(error instanceof Refusal) && connected()) console.error(error);
      });
      if (key() !== null && !shown.startsWith(`${edits} `) && shown !== "") continue;
    }
    await sleep(connected() ? interval - (performance.now() - began) : 1000);
  }
}

/** keepFresh for a panel that shows the world's data.
 * @param {string} id @param {number} interval @param {() => Promise<void>} update */
export function whileVisible(id, interval, update) {
  keepFresh(interval, () => (byId(id).hidden ? null : session.stamp), update);
}

/** @type {(() => void)[]} */
const watchers = [];

/** @param {() => void} show is called with each new state, connection or refusal */
export function watchSession(show) {
  watchers.push(show);
}

/** @param {Partial<typeof session>} changes */
function announce(changes) {
  Object.assign(session, changes);
  for (const show of watchers) show();
}

export function followState() {
  keepFresh(
    100,
    () => String(performance.now()),
    async () => {
      const overdue = setTimeout(() => connected() && announce({ connection: "busy" }), 3000);
      /** @type {Partial<typeof session>} */
      const changes = await get("state").then(
        (state) => ({ state, stamp: `${state.tick} ${state.revision}`, connection: "live" }),
        (error) => ({ connection: error instanceof Refusal && error.status === 401 ? "replaced" : "stopped" }),
      );
      clearTimeout(overdue);
      announce(changes);
    },
  );
}

/** @param {string} refusal is shown over the picture, or "" to take it away */
export function refuse(refusal) {
  announce({ refusal });
}

/** Sends a change, and shows why if it is refused. @param {string} name @param {object} [body] */
export async function command(name, body = {}) {
  try {
    await post(name, body);
    refuse("");
    return true;
  } catch (error) {
    refuse(error instanceof Refusal ? error.message : "That was not done: the game cannot be reached.");
    return false;
  } finally {
    refresh();
  }
}

/** @param {string} id of the panel */
export function showTab(id) {
  for (const tab of byId("tabs").children) {
    const panel = tab.getAttribute("aria-controls") ?? "";
    tab.setAttribute("aria-selected", String(panel === id));
    byId(panel).hidden = panel !== id;
  }
  refresh();
}

/** @param {number} entity */
export function select(entity) {
  if (session.selected && session.selected !== entity) session.visited = [...session.visited.slice(-99), session.selected];
  session.selected = entity;
  if (entity) showTab("entity");
  else refresh();
}

export function selectPrevious() {
  session.selected = session.visited.pop() ?? session.selected;
  refresh();
}

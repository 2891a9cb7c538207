// What the panels share: the latest state, the selection, and a way to stay fresh.
import { get, post, Refusal } from "./api.js";
import { byId } from "./dom.js";

export const session = {
  /** @type {State | null} */
  state: null,
  connected: true,
  /** The selected entity, or 0. */
  selected: 0,
  /** Changes whenever what the panels show may have. */
  stamp: "",
};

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
        if (!(error instanceof Refusal) && session.connected) console.error(error);
      });
      if (key() !== null && !shown.startsWith(`${edits} `) && shown !== "") continue;
    }
    await sleep(session.connected ? interval - (performance.now() - began) : 1000);
  }
}

/** keepFresh for a panel that shows the world's data.
 * @param {string} id @param {number} interval @param {() => Promise<void>} update */
export function whileVisible(id, interval, update) {
  keepFresh(interval, () => (byId(id).hidden ? null : session.stamp), update);
}

/** @param {() => void} show is called with each new state */
export function followState(show) {
  keepFresh(
    100,
    () => String(performance.now()),
    async () => {
      try {
        session.state = await get("state");
        session.stamp = `${session.state.tick} ${session.state.revision}`;
        session.connected = true;
      } catch {
        session.connected = false;
      }
      show();
    },
  );
}

/** @param {string} text is shown over the picture, or "" to take it away */
export function alertWith(text) {
  byId("alert").hidden = text === "";
  byId("alert-text").textContent = text;
}

let refused = "";

/** Sends a change, and shows why if it is refused. @param {string} name @param {object} [body] */
export async function command(name, body = {}) {
  try {
    await post(name, body);
    if (byId("alert-text").textContent === refused) alertWith("");
    return true;
  } catch (error) {
    refused = error instanceof Refusal ? error.message : "The game is no longer running.";
    alertWith(refused);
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
  session.selected = entity;
  if (entity) showTab("entity");
  else refresh();
}

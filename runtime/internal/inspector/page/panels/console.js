import { get, post, Refusal } from "../api.js";
import { byId, element, typed } from "../dom.js";
import { alertWith, keepFresh, refresh } from "../session.js";

const log = byId("log");
const code = typed("code", HTMLTextAreaElement);
/** @type {string[]} */
const history = [];
let recalled = 0;
let last = 0;

async function update() {
  const { entries } = await get("log", [["after", last]]);
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  for (const entry of entries) {
    log.append(element("pre", entry.kind, entry.text));
    // A failure of the script stays over the picture until a save mends it.
    if (entry.kind === "error") alertWith(entry.text);
    if (entry.kind === "reloaded") alertWith("");
    last = entry.number;
  }
  while (log.childElementCount > 500) log.firstElementChild?.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

/** @param {string} text */
function setCode(text) {
  code.value = text;
  code.rows = Math.min(text.split("\n").length, 6);
}

async function run() {
  const text = code.value;
  recalled = history.push(text);
  setCode("");
  log.scrollTop = log.scrollHeight;
  // Results and Lua errors come back through the log.
  await post("console", { code: text }).catch((error) => {
    if (!(error instanceof Refusal && error.status === 422)) alertWith(String(error.message));
  });
  refresh();
}

export function startConsole() {
  code.addEventListener("input", () => setCode(code.value));
  code.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (code.value.trim()) run();
    } else if (direction && (code.rows === 1 || code.value === history[recalled])) {
      event.preventDefault();
      recalled = Math.min(Math.max(recalled + direction, 0), history.length);
      setCode(history[recalled] ?? "");
    }
  });
  byId("clear").addEventListener("click", () => log.replaceChildren());
  keepFresh(250, () => String(performance.now()), update);
}

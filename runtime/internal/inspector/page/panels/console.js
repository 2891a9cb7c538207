import { get, post, Refusal } from "../api.js";
import { byId, element, typed } from "../dom.js";
import { focusGame } from "../focus.js";
import { count } from "../format.js";
import { keepFresh, refresh, refuse } from "../session.js";

const log = byId("log");
const code = typed("code", HTMLTextAreaElement);
/** @type {string[]} */
const history = [];
let recalled = 0;
let last = 0;
let atEnd = true;
/** The number of the printed line that comes next if none is left out. */
let nextLine = 1;

/** Laying out text is what costs, so the log is bounded in lines as well as in entries. */
const [mostEntries, mostLines] = [500, 1000];

/** @param {string} text */
const lineCount = (text) => text.split("\n").length;

/** @param {LogEntry} entry */
function append({ kind, text, line }) {
  const previous = log.lastElementChild;
  if (line && line > nextLine) {
    log.append(element("pre", "skipped", `${count(line - nextLine)} lines are left out here; the terminal has them all`));
  }
  if (line && line < nextLine && previous?.className === "print" && previous.textContent.length < 1e4) previous.append(text);
  else log.append(element("pre", kind, text));
  if (line) nextLine = line + lineCount(text);
}

/** Printed text is the first to go, so that a talkative script cannot push out an error. */
function trim() {
  let lines = 0;
  for (const entry of [...log.querySelectorAll(".print, .skipped")].reverse()) {
    // A long line wraps, at about a hundred characters.
    if (lines > mostLines) entry.remove();
    else lines += Math.max(lineCount(entry.textContent), entry.textContent.length / 100);
  }
  while (log.childElementCount > mostEntries) (log.querySelector(".print, .skipped") ?? log.children[0]).remove();
}

/** Shows the end, unless the user has scrolled away from it. */
function keepUp() {
  if (atEnd) log.scrollTop = log.scrollHeight;
}

async function update() {
  const { entries } = await get("log", [["after", last]]);
  if (entries.length === 0) return;
  entries.forEach(append);
  last = entries[entries.length - 1].number;
  trim();
  keepUp();
}

/** @param {string} text */
function setCode(text) {
  code.value = text;
  code.rows = Math.min(lineCount(text), 6);
}

async function run() {
  const text = code.value;
  recalled = history.push(text);
  setCode("");
  atEnd = true;
  // Results and Lua errors come back through the log.
  await post("console", { code: text }).catch((error) => {
    if (!(error instanceof Refusal)) refuse("That line was not run: the game cannot be reached.");
    else if (error.status !== 422) refuse(error.message);
  });
  refresh();
}

export function startConsole() {
  code.addEventListener("input", () => setCode(code.value));
  code.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") focusGame();
    else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (code.value.trim()) run();
    } else if (direction && (code.rows === 1 || code.value === history[recalled])) {
      event.preventDefault();
      recalled = Math.min(Math.max(recalled + direction, 0), history.length);
      setCode(history[recalled] ?? "");
    }
  });
  log.addEventListener("scroll", () => {
    atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  });
  new ResizeObserver(keepUp).observe(log);
  byId("clear").addEventListener("click", () => log.replaceChildren());
  keepFresh(250, () => String(performance.now()), update);
}

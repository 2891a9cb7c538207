// What is wrong now. All of it is derived from the session, so a notice lasts exactly as long as its cause.
import { byId, element, list, setText } from "../dom.js";
import { count } from "../format.js";
import { connected, refuse, session, watchSession } from "../session.js";

/** The script's problems that the user has closed, for as long as they last. @type {Set<string>} */
const dismissed = new Set();

const showProblems = list(
  byId("alert"),
  (/** @type {string} */ text) => text,
  (text) => {
    const close = Object.assign(element("button", "dismiss", "×"), { ariaLabel: "Dismiss" });
    close.addEventListener("click", () => {
      dismissed.add(text);
      show();
    });
    return [element("div", "notice", element("pre", "", text), close), () => {}];
  },
);

/** What has happened, and what to do. */
function connectionText() {
  const frozen = session.state ? `This page shows tick ${count(session.state.tick)}, the last that it saw.` : "";
  return {
    live: ["", ""],
    busy: [
      "The game is not answering",
      `It answers between ticks, so it is in a long tick, startup, snapshot or rewind. ${frozen} Wait, or press Ctrl-C in its terminal.`,
    ],
    stopped: [
      "ncsrun has stopped, or cannot be reached",
      `${frozen} Its terminal says why. Start it again with --ui, and open the new address that it prints.`,
    ],
    replaced: [
      "ncsrun has been started again",
      `${frozen} That was in the earlier run. Each run has its own address: open the one that the new run printed.`,
    ],
  }[session.connection];
}

function show() {
  const problems = session.state?.problems ?? [];
  for (const text of dismissed) if (!problems.includes(text)) dismissed.delete(text);
  showProblems([...new Set(problems)].filter((text) => !dismissed.has(text)));
  byId("refusal").hidden = session.refusal === "";
  setText(byId("refusal-text"), session.refusal);

  const [title, advice] = connectionText();
  byId("connection").hidden = title === "";
  setText(byId("connection-title"), title);
  setText(byId("connection-advice"), advice);
  document.body.classList.toggle("is-gone", !connected());
  for (const controls of document.querySelectorAll(".transport, .timeline")) controls.toggleAttribute("inert", !connected());
}

export function startNotices() {
  byId("dismiss").addEventListener("click", () => refuse(""));
  // A refusal is about the last thing tried, so it goes when the next is begun.
  addEventListener("input", () => refuse(""));
  watchSession(show);
}

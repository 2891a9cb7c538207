// Sends the keys and the mouse to ncs.input.
import { post } from "../api.js";

/** @type {Record<string, string>} */
const punctuation = {
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
  Backquote: "`",
};

const named =
  /^(?:Key|Digit|Numpad|Arrow)?([A-Z0-9]|F\d|F1[0-2]|Left|Right|Up|Down|Space|Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|PageUp|PageDown|Shift|Control|Alt|Meta)(?:Left|Right)?$/;

/** Keys go by their place on a US keyboard, so that WASD is the same shape everywhere. @param {KeyboardEvent} event */
const keyName = (event) => punctuation[event.code] ?? named.exec(event.code)?.[1].toLowerCase();

/** @type {Set<string>} */
const down = new Set();
/** @type {Set<string>} */
const pressed = new Set();
let mouse = { x: 0, y: 0 };
let sending = false;
let unsent = false;

/** One request at a time keeps them in order. */
async function send() {
  unsent = true;
  if (sending) return;
  sending = true;
  while (unsent) {
    const input = { down: [...down], pressed: [...pressed], ...mouse };
    unsent = false;
    pressed.clear();
    await post("input", input).catch(() => down.clear());
  }
  sending = false;
}

/** @param {string | undefined} key @param {boolean} isDown */
function set(key, isDown) {
  if (!key || down.has(key) === isDown) return;
  if (isDown) {
    down.add(key);
    pressed.add(key);
  } else down.delete(key);
  send();
}

export const heldKeys = () => [...down];

/** @param {HTMLCanvasElement} canvas @param {(event: PointerEvent) => { x: number, y: number }} toWorld */
export function startInput(canvas, toWorld) {
  addEventListener("keydown", (event) => {
    // A button keeps the keys that work it, so that the arrows still play after a click on one.
    const forControl = event.target instanceof HTMLButtonElement && ["Space", "Enter"].includes(event.code);
    if (forControl || (event.target instanceof Element && event.target.matches("input, textarea, select, summary"))) return;
    if (!event.ctrlKey && !event.metaKey && !event.altKey && !/^(F\d+|Tab)$/.test(event.code)) event.preventDefault();
    set(keyName(event), true);
  });
  addEventListener("keyup", (event) => set(keyName(event), false));
  addEventListener("blur", () => {
    for (const key of down) set(key, false);
  });
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      mouse = toWorld(event);
      for (const bit of [0, 1, 2]) set(`mouse${bit + 1}`, ((event.buttons >> bit) & 1) === 1);
      send();
    });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // The game lets go of keys that it hears nothing of.
  setInterval(() => down.size > 0 && send(), 500);
}

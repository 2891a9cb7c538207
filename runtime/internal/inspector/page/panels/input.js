// Sends the keys and the mouse to ncs.input.
import { post } from "../api.js";
import { focusGame, isForGame } from "../focus.js";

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
/** Where in the world the pointer is now. @type {(() => typeof mouse) | null} */
let locateMouse = null;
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

function releaseAll() {
  for (const key of down) set(key, false);
}

/** A pointer that stands still points somewhere else once the view has moved. */
export function viewMoved() {
  const now = locateMouse?.() ?? mouse;
  if (now.x === mouse.x && now.y === mouse.y) return;
  mouse = now;
  send();
}

export const heldKeys = () => [...down];

/** @param {HTMLCanvasElement} canvas @param {(place: { offsetX: number, offsetY: number }) => { x: number, y: number }} toWorld */
export function startInput(canvas, toWorld) {
  addEventListener("keydown", (event) => {
    if (!isForGame(event)) return;
    if (!event.ctrlKey && !event.metaKey && !event.altKey && !/^(F\d+|Tab|Shift.*)$/.test(event.code)) {
      event.preventDefault();
      // A button acts when Space comes up, and a menu in Firefox ignores preventDefault.
      focusGame();
    }
    set(keyName(event), true);
  });
  // On macOS, a key that is let go while Cmd is down sends no keyup.
  addEventListener("keyup", (event) => (keyName(event) === "meta" ? releaseAll() : set(keyName(event), false)));
  addEventListener("blur", releaseAll);
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      const { offsetX, offsetY } = event;
      locateMouse = () => toWorld({ offsetX, offsetY });
      mouse = locateMouse();
      for (const bit of [0, 1, 2]) set(`mouse${bit + 1}`, ((event.buttons >> bit) & 1) === 1);
      send();
    });
  }
  canvas.addEventListener("pointerleave", () => {
    locateMouse = null;
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // The game lets go of keys that it hears nothing of.
  setInterval(() => down.size > 0 && send(), 500);
}

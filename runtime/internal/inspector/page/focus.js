// Keeps keys and clicks from working a control that they were not meant for.
import { byId } from "./dom.js";

const typing = 'textarea, input:not([type="checkbox"], [type="range"]), #plot-list';

/** What the latest click began on. @type {Element | null} */
let clicked = null;
/** Whether Tab has been pressed since. */
let tabbing = false;

/** Whether a key is for the game and not for the focused control. @param {KeyboardEvent} event */
export function isForGame({ target, code }) {
  if (!(target instanceof Element)) return true;
  if (target.matches(typing)) return false;
  // A click leaves the focus on a button, menu or slider, but only Tab shows a wish to work it by key.
  if (!tabbing) return true;
  return !target.matches("select, input") && !(target.matches("button, summary, tr") && /^(Space|Enter)$/.test(code));
}

export function focusGame() {
  byId("picture").focus({ preventScroll: true });
}

/** The first click of two may put another panel under the pointer, which must not get the second.
 * @param {MouseEvent} event */
function dropStrayClick(event) {
  if (event.detail === 1 && event.type === "mousedown") clicked = event.target instanceof Element ? event.target : null;
  if (event.detail > 1 && clicked && !clicked.checkVisibility()) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function startFocus() {
  addEventListener("mousedown", dropStrayClick, true);
  addEventListener("click", dropStrayClick, true);
  addEventListener("pointerdown", () => {
    tabbing = false;
  });
  addEventListener(
    "keydown",
    ({ code }) => {
      tabbing ||= code === "Tab";
    },
    true,
  );
}

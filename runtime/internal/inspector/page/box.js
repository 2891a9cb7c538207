// A text box over a value of the game. It shows either that value, or a draft that is marked as one.
import { focusGame } from "./focus.js";

/**
 * Enter or leaving the box commits a draft, and Escape drops it. Shift-Enter
 * starts a new line in a textarea.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {(text: string) => Promise<boolean> | boolean} commit gives false if the draft was refused
 * @returns {(text: string) => void} a function to call with the game's value
 */
export function textBox(box, commit) {
  let actual = "";
  let saving = false;
  const drafting = () => box.classList.contains("draft");
  const resize = () => {
    if (box instanceof HTMLTextAreaElement) box.rows = Math.min(box.value.split("\n").length, 8);
  };
  const showActual = () => {
    box.classList.remove("draft");
    if (box.value === actual) return;
    box.value = actual;
    resize();
    // Setting the value moves the caret to the end, where typing would add to a figure instead of replacing it.
    if (document.activeElement === box) box.select();
  };
  const finish = async () => {
    if (!drafting() || saving) return;
    const draft = box.value;
    saving = true;
    const accepted = await commit(draft);
    saving = false;
    // Typing that went on meanwhile is a new draft.
    if (box.value !== draft) return;
    if (accepted) box.classList.remove("draft");
    else showActual();
  };
  box.addEventListener("input", () => {
    box.classList.add("draft");
    resize();
  });
  // The box stays the active element when it is the window that loses the focus.
  box.addEventListener("blur", () => document.activeElement !== box && finish());
  /** @type {HTMLElement} */ (box).addEventListener("keydown", (event) => {
    const entered = event.key === "Enter" && !(event.shiftKey && box instanceof HTMLTextAreaElement);
    if (event.isComposing || !(entered || event.key === "Escape")) return;
    event.preventDefault();
    if (!entered) showActual();
    focusGame();
  });
  return (text) => {
    actual = text;
    if (!drafting()) showActual();
  };
}

/** Reads 1500 or 1,500. Anything else gives null. @param {string} text */
export function wholeNumber(text) {
  const value = Number(text.replaceAll(",", ""));
  return /^(\d+|\d{1,3}(,\d{3})+)$/.test(text.trim()) && Number.isSafeInteger(value) ? value : null;
}

// Editors for values, shared by entities, resources, parameters and arena settings.
import { element, list } from "./dom.js";
import { brief, pathText } from "./format.js";
import { command, select } from "./session.js";

/** @typedef {(path: Scalar[], value: Scalar) => Promise<boolean>} Save */

/** Text that is no number is sent as it is, for the game to refuse in its own words.
 * @param {Value["kind"]} kind @param {string} text */
function parse(kind, text) {
  if (kind === "entity" && ["", "nil"].includes(text.trim())) return null;
  const numeric = (kind === "number" || kind === "entity") && text.trim() !== "" && Number.isFinite(Number(text));
  return numeric ? Number(text) : text;
}

/** @param {Value} first @param {Save} save @returns {[HTMLElement, (value: Value) => void]} */
function editor({ path, kind, choices }, save) {
  const control =
    kind === "enum" ? element("select", "", ...(choices ?? []).map((name) => new Option(name, name))) : element("input");
  const box = control instanceof HTMLInputElement ? control : null;
  let saving = false;
  if (box) Object.assign(box, { type: kind === "boolean" ? "checkbox" : "text", spellcheck: false, readOnly: kind === "other" });
  control.dataset.field = pathText(path);
  control.addEventListener("change", async () => {
    saving = true;
    const saved = await save(path, box && kind === "boolean" ? box.checked : parse(kind, control.value));
    saving = false;
    control.ariaInvalid = String(!saved);
    if (saved) control.blur();
  });
  control.addEventListener("blur", () => control.removeAttribute("aria-invalid"));
  const cell = element("span", "", control);
  if (kind === "entity") {
    const go = Object.assign(element("button", "", "→"), { title: "Go to this entity" });
    go.addEventListener("click", () => Number(control.value) && select(Number(control.value)));
    cell.append(go);
  }
  const name = Object.assign(element("span", "", pathText(path)), { title: pathText(path) });
  return [
    element("label", "field", name, cell),
    ({ value }) => {
      if (saving) return;
      if (box && kind === "boolean") box.checked = value === true;
      else if (document.activeElement !== control) control.value = brief(value, 9);
    },
  ];
}

/** @param {HTMLElement} parent @param {Save} save @returns {(values: Value[]) => void} */
export function fieldList(parent, save) {
  return list(
    parent,
    (value) => JSON.stringify([value.path, value.kind, value.choices]),
    (value) => editor(value, save),
  );
}

/**
 * Shows components or resources, a card for each.
 * @param {HTMLElement} parent
 * @param {(name: string) => object} target says what an edit in that card applies to
 * @returns {(cards: Values[]) => void}
 */
export function cardList(parent, target) {
  return list(
    parent,
    (card) => card.name,
    ({ name }) => {
      const fields = element("div", "fields");
      const more = element("small", "", "There is more; use the console to reach it.");
      const show = fieldList(fields, (path, value) => command("edit", { ...target(name), path, value }));
      return [
        element("div", "card", element("h3", "", name), fields, more),
        (card) => {
          show(card.values);
          more.hidden = !card.truncated;
        },
      ];
    },
  );
}

/** Shows config keys that share a prefix. They travel as text, so 10K is fine.
 * @param {HTMLElement} parent @param {string} prefix @returns {(settings: [string, Scalar][]) => void} */
export function settingList(parent, prefix) {
  const show = fieldList(parent, ([key], value) => command("set", { set: [`${prefix}${key}=${value}`] }));
  return (settings) =>
    show(
      settings.map(([key, value]) => {
        const text = String(value);
        return ["true", "false"].includes(text)
          ? { path: [key], kind: "boolean", value: text === "true" }
          : { path: [key], kind: "string", value: text };
      }),
    );
}

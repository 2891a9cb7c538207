// Editors for values, shared by entities, resources, parameters and arena settings.
import { textBox } from "./box.js";
import { element, list, setText } from "./dom.js";
import { brief, pathText } from "./format.js";
import { command, select } from "./session.js";

/** @typedef {(value: Scalar) => Promise<boolean>} Save */
/** @typedef {[HTMLElement, (value: Scalar) => void]} Control */

/** Text that is no number is sent as it is, for the game to refuse in its own words.
 * @param {Value["kind"]} kind @param {string} text */
function parse(kind, text) {
  if (kind === "entity" && ["", "nil"].includes(text.trim())) return null;
  const numeric = (kind === "number" || kind === "entity") && text.trim() !== "" && Number.isFinite(Number(text));
  return numeric ? Number(text) : text;
}

/** @param {Value["kind"]} kind @param {Save} save @returns {Control} */
function textControl(kind, save) {
  const box = element(kind === "string" ? "textarea" : "input");
  if (box instanceof HTMLTextAreaElement) box.rows = 1;
  box.spellcheck = false;
  const show = textBox(box, (text) => save(parse(kind, text)));
  return [
    box,
    (value) => {
      const text = brief(value, 15);
      // A textarea drops carriage returns, and JSON has replaced any byte that is not UTF-8.
      box.readOnly = kind === "other" || /[\r\ufffd]/.test(text);
      box.title = box.readOnly ? "This value can only be changed from the console" : "";
      show(text);
    },
  ];
}

/** A switch, or a menu of choices. @param {string[] | undefined} choices @param {Save} save @returns {Control} */
function choiceControl(choices, save) {
  const control = choices
    ? element("select", "", ...choices.map((name) => new Option(name, name)))
    : Object.assign(element("input"), { type: "checkbox" });
  const property = choices ? "value" : "checked";
  let saving = false;
  control.addEventListener("change", async () => {
    saving = true;
    await save(Reflect.get(control, property));
    saving = false;
  });
  return [control, (value) => saving || Reflect.get(control, property) === value || Reflect.set(control, property, value)];
}

/** @param {string} name @param {Pick<Value, "kind" | "choices">} field @param {Save} save @returns {Control} */
export function editor(name, { kind, choices }, save) {
  const [control, show] = kind === "enum" || kind === "boolean" ? choiceControl(choices, save) : textControl(kind, save);
  control.dataset.field = name;
  control.ariaLabel = name;
  const go = Object.assign(element("button", "", "→"), { title: "Go to this entity", hidden: kind !== "entity" });
  go.addEventListener("click", () => select(Number(go.value)));
  return [
    element("div", "field", Object.assign(element("span", "", name), { title: name }), element("span", "", control, go)),
    (value) => {
      if (kind === "entity") Object.assign(go, { value, disabled: !value });
      show(value);
    },
  ];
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
      const [fields, more, edited] = [element("div", "fields"), element("small"), target(name)];
      const showFields = list(
        fields,
        (/** @type {Value} */ field) => JSON.stringify([field.path, field.kind, field.choices]),
        (field) => {
          const [row, show] = editor(pathText(field.path), field, (value) =>
            command("edit", { ...edited, path: field.path, value }),
          );
          return [row, ({ value }) => show(value)];
        },
      );
      return [
        element("div", "card", element("h3", "", name), fields, more),
        (card) => {
          showFields(card.values);
          setText(more, card.truncated ? "There is more; use the console to reach it." : "");
        },
      ];
    },
  );
}

// Editors for config keys. One that was edited here says what it overrides, and can be dropped.
import { element, list, setText } from "./dom.js";
import { editor } from "./fields.js";
import { command } from "./session.js";

/** @param {Setting} setting */
const isSwitch = ({ value }) => value === "true" || value === "false";

/** Values travel as text, so 10K is fine. @param {HTMLElement} parent @param {string} prefix is left out of the names
 * @returns {(settings: Setting[]) => void} */
export function settingList(parent, prefix) {
  return list(
    parent,
    (setting) => `${setting.key} ${isSwitch(setting)}`,
    (first) => {
      const { key } = first;
      const kind = isSwitch(first) ? "boolean" : "string";
      const [field, show] = editor(key.slice(prefix.length), { kind }, (value) => command("set", { set: [`${key}=${value}`] }));
      const [text, drop] = [element("small"), element("button", "quiet", "Drop the edit")];
      const mark = element("div", "override heading", text, drop);
      drop.addEventListener("click", () => command("set", { unset: [key] }));
      return [
        element("div", "setting", field, mark),
        ({ value, edited, overrides }) => {
          show(kind === "boolean" ? value === "true" : value);
          mark.hidden = !edited;
          setText(text, overrides ? `Edited here, over ${overrides.value} from ${overrides.source}` : "Edited here");
        },
      ];
    },
  );
}

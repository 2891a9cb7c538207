import { get } from "../api.js";
import { byId, element, list, setText, swatch, typed } from "../dom.js";
import { brief, count, pathText, short } from "../format.js";
import { refresh, select, whileVisible } from "../session.js";

const pageSize = 12;
const within = typed("within", HTMLSelectElement);
/** @type {Map<string, "with" | "without">} */
const filter = new Map();
/** @type {Component[]} */
let components = [];
let offset = 0;

/** @param {number} first */
function turnTo(first) {
  offset = Math.max(first, 0);
  refresh();
}

const showFilters = list(
  byId("filters"),
  (/** @type {Component} */ { name }) => name,
  ({ name }) => {
    const holders = element("small");
    const chip = element("button", "", name, holders);
    chip.addEventListener("click", () => {
      if (filter.get(name) === "without") filter.delete(name);
      else filter.set(name, filter.has(name) ? "without" : "with");
      turnTo(0);
    });
    return [
      chip,
      (component) => {
        Object.assign(chip, { className: filter.get(name) ?? "", title: component.sparse ? "sparse storage" : "table storage" });
        setText(holders, short(component.count));
      },
    ];
  },
);

const showArenas = list(
  within,
  (/** @type {string} */ name) => name,
  (name) => [new Option(name ? `in ${name}` : "whole world", name), () => {}],
);

const showArchetypes = list(
  byId("archetypes"),
  (/** @type {Archetype & { share: number }} */ row) => `${row.id} ${row.components}`,
  ({ components: names }) => {
    const [total, bar] = [element("span", "number"), element("div", "bar")];
    const button = element("button", "archetype", element("span", "", names.join(" · ") || "no table components"), total, bar);
    button.addEventListener("click", () => {
      filter.clear();
      for (const { name, sparse } of components) if (!sparse) filter.set(name, names.includes(name) ? "with" : "without");
      turnTo(0);
    });
    return [
      button,
      (archetype) => {
        setText(total, count(archetype.count));
        bar.replaceChildren(swatch("#44aaff", archetype.share));
      },
    ];
  },
);

/** Cells stay in place, since a click is lost if what it began on is replaced. @param {HTMLElement} row @param {"td" | "th"} tag */
function textList(row, tag) {
  const show = list(
    row,
    (/** @type {[number, string]} */ [column]) => column,
    () => {
      const cell = element(tag);
      return [cell, ([, text]) => setText(cell, text)];
    },
  );
  return (/** @type {string[]} */ texts) => show([...texts.entries()]);
}

const showColumns = textList(byId("columns"), "th");

const showRows = list(
  byId("rows"),
  (/** @type {{ id: number, cells: string[] }} */ { id }) => id,
  ({ id }) => {
    const row = Object.assign(element("tr"), { tabIndex: 0 });
    const showCells = textList(row, "td");
    row.addEventListener("click", () => select(id));
    row.addEventListener("keydown", ({ key }) => key === "Enter" && select(id));
    return [row, ({ cells }) => showCells([String(id), ...cells])];
  },
);

/** Shows the fields of the required components, or all if none of those has any. @param {Entity[]} entities */
function showPage(entities) {
  const required = (/** @type {Values} */ { name, values }) => filter.get(name) === "with" && values.length > 0;
  const rows = entities.map((entity) => {
    const shown = entity.components.some(required) ? entity.components.filter(required) : entity.components;
    return new Map(
      shown.flatMap(({ name, values }) => values.map(({ path, value }) => [`${name}.${pathText(path)}`, brief(value)])),
    );
  });
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))].slice(0, 40);
  showColumns(["entity", ...columns]);
  showRows(entities.map(({ id }, i) => ({ id, cells: columns.map((column) => rows[i].get(column) ?? "") })));
}

async function update() {
  const layout = await get("archetypes");
  components = layout.components;
  for (const name of filter.keys()) if (!components.some((component) => component.name === name)) filter.delete(name);
  showFilters(components);
  showArenas(["", ...layout.arenas]);
  showArchetypes(layout.archetypes.map((archetype) => ({ ...archetype, share: archetype.count / layout.archetypes[0].count })));
  setText(byId("archetype-count"), `${count(layout.total)} in use`);

  const terms = [...filter].map(([name, role]) => /** @type {[string, string]} */ ([role, name]));
  const { total, entities } = await get("entities", [...terms, ["arena", within.value], ["offset", offset], ["limit", pageSize]]);
  if (offset > 0 && offset >= total) return turnTo(Math.floor((total - 1) / pageSize) * pageSize);
  setText(byId("range"), total ? `${count(offset + 1)}–${count(offset + entities.length)} of ${count(total)}` : "no matches");
  typed("previous", HTMLButtonElement).disabled = offset === 0;
  typed("next", HTMLButtonElement).disabled = offset + pageSize >= total;
  showPage(entities);
}

export function startData() {
  within.addEventListener("change", () => turnTo(0));
  byId("previous").addEventListener("click", () => turnTo(offset - pageSize));
  byId("next").addEventListener("click", () => turnTo(offset + pageSize));
  whileVisible("data", 500, update);
}

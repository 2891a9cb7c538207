import { get } from "../api.js";
import { drawChart } from "../chart.js";
import { byId, element, list, setText, swatch } from "../dom.js";
import { settingList } from "../fields.js";
import { bytes, count, short } from "../format.js";
import { whileVisible } from "../session.js";

const tiers = /** @type {const} */ ([
  ["hot", "#ff8a4c"],
  ["warm", "#f5d04e"],
  ["fallback", "#44aaff"],
]);
const keys = ["hot_capacity", "warm_capacity", "enable_fallback", "enable_reverse_lookup", "sorted", "migrate", "sweep"];

/** @param {Arena} arena */
function yaml({ name, config }) {
  const key = /^[A-Za-z_][\w-]*$/.test(name) ? name : JSON.stringify(name);
  return `arenas:\n  ${key}:\n${keys.map((setting) => `    ${setting}: ${config[setting]}\n`).join("")}`;
}

/** The tiers that the arena has, with their capacity if they are packed. @param {Arena} arena */
function tiersOf(arena) {
  return tiers
    .map(([tier, color]) => ({ tier, color, capacity: Number(arena.config[`${tier}_capacity`] ?? 0) }))
    .filter(({ tier, capacity }) => capacity > 0 || (tier === "fallback" && arena.config.enable_fallback));
}

/** @param {Arena} arena */
function gauges(arena) {
  return tiersOf(arena).flatMap(({ tier, color, capacity }) => [
    element("span", "dim", tier),
    element("div", "bar", swatch(color, arena[tier] / (capacity || arena.count || 1))),
    element("span", "number", count(arena[tier]), element("small", "", capacity ? ` of ${short(capacity)}` : "")),
  ]);
}

/** @param {Arena} arena */
function figures({ peak, tombstones, overflows, rejected, bytes: size }) {
  const texts = {
    peak: count(peak),
    tombstones: count(tombstones),
    overflows: count(overflows),
    refused: count(rejected),
    memory: bytes(size),
  };
  return Object.entries(texts).map(([label, text]) =>
    element("div", "", element("dt", "", label), element("dd", label === "refused" && rejected ? "alarming" : "", text)),
  );
}

/** Turns a running total into what each sample added. @param {Series} series */
const increase = (series) => ({
  ...series,
  values: series.values.map((value, i) => Math.max(value - (series.values[i - 1] ?? value), 0)),
});

/** @param {Arena} first @returns {[HTMLElement, (arena: Arena) => void]} */
function card(first) {
  let latest = first;
  const [members, fill, stats, chart] = [element("span", "number"), element("div", "tiers"), element("dl"), element("canvas")];
  const troubleChart = element("canvas", "trouble");
  const trouble = element(
    "div",
    "",
    element("small", "", swatch("#b48cff"), " new overflows  ", swatch("#ff6b7a"), " new refusals"),
    troubleChart,
  );
  const [fields, text, copy] = [element("div", "fields"), element("pre"), element("button", "quiet", "Copy as YAML")];
  const settings = element("details", "", element("summary", "", "Settings", copy), fields, text);
  const showSettings = settingList(fields, `arenas.${first.name}.`);
  settings.open = byId("arena-list").childElementCount === 0;
  // The text is shown too, since a page that is not on loopback has no clipboard.
  copy.addEventListener("click", () => {
    settings.open = true;
    setText(text, yaml(latest));
    navigator.clipboard?.writeText(yaml(latest)).catch(() => getSelection()?.selectAllChildren(text));
  });
  return [
    element(
      "div",
      "card arena",
      element("div", "heading", element("h3", "", first.name), members),
      fill,
      chart,
      trouble,
      stats,
      settings,
    ),
    (arena) => {
      const { history } = arena;
      latest = arena;
      setText(members, `${count(arena.count)} active`);
      fill.replaceChildren(...gauges(arena));
      stats.replaceChildren(...figures(arena));
      const used = tiers.filter(([tier]) => tier === "hot" || history[tier].values.some(Boolean));
      drawChart(
        chart,
        used.map(([tier, color]) => ({ series: history[tier], color })),
        { fromZero: true, axis: true },
      );
      trouble.hidden = arena.overflows + arena.rejected === 0;
      drawChart(
        troubleChart,
        [
          { series: increase(history.overflows), color: "#b48cff" },
          { series: increase(history.rejected), color: "#ff6b7a" },
        ],
        { fromZero: true },
      );
      showSettings(keys.map((key) => [key, arena.config[key]]));
      if (text.textContent) setText(text, yaml(arena));
    },
  ];
}

export function startArenas() {
  const show = list(byId("arena-list"), (arena) => arena.name, card);
  whileVisible("arenas", 300, async () => show((await get("arenas")).arenas));
}

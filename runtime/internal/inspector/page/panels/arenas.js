import { get } from "../api.js";
import { drawChart } from "../chart.js";
import { byId, element, list, setText, swatch } from "../dom.js";
import { bytes, count, short } from "../format.js";
import { whileVisible } from "../session.js";
import { settingList } from "../settings.js";

const tiers = /** @type {const} */ ([
  ["hot", "#ff8a4c"],
  ["warm", "#f5d04e"],
  ["fallback", "#44aaff"],
]);

/** @typedef {Arena & { settings: Setting[] }} Tuned */

/** One block for all, since a file may have the key arenas only once. @param {Tuned[]} arenas */
function yaml(arenas) {
  const blocks = arenas.flatMap(({ name, settings, config }) => [
    `  ${/^[A-Za-z_][\w-]*$/.test(name) ? name : JSON.stringify(name)}:`,
    ...settings.map(({ key }) => key.slice(key.lastIndexOf(".") + 1)).map((key) => `    ${key}: ${config[key]}`),
  ]);
  return ["arenas:", ...blocks, ""].join("\n");
}

/** The tiers that the arena has, with their capacity if they are packed. @param {Arena} arena */
function tiersOf(arena) {
  return tiers
    .map(([tier, color]) => ({ tier, color, capacity: Number(arena.config[`${tier}_capacity`] ?? 0) }))
    .filter(({ tier, capacity }) => capacity > 0 || (tier === "fallback" && arena.config.enable_fallback));
}

/** @param {Arena} arena */
function gauges(arena) {
  const bars = tiersOf(arena).flatMap(({ tier, color, capacity }) => [
    element("span", "dim", tier),
    element("div", "bar", swatch(color, arena[tier] / (capacity || arena.count || 1))),
    element("span", "number", count(arena[tier]), element("small", "", capacity ? ` of ${short(capacity)}` : "")),
  ]);
  if (!arena.config.clustered) return bars;
  return [
    ...bars,
    Object.assign(element("span", "dim", "in place"), {
      title: "Members that lie in a cluster, and are visited without a gather",
    }),
    element("div", "bar", swatch("#4fd68f", arena.in_place / (arena.count || 1))),
    element("span", "number", count(arena.in_place), element("small", "", ` of ${count(arena.count)}`)),
  ];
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

/** @param {Tuned} first @returns {[HTMLElement, (arena: Tuned) => void]} */
function card(first) {
  const [members, fill, stats, chart] = [element("span", "number"), element("div", "tiers"), element("dl"), element("canvas")];
  const troubleChart = element("canvas", "trouble");
  const trouble = element(
    "div",
    "",
    element("small", "", swatch("#b48cff"), " new overflows  ", swatch("#ff6b7a"), " new refusals"),
    troubleChart,
  );
  const [fields, edits] = [element("div", "fields"), element("span", "badge edited")];
  const settings = element("details", "", element("summary", "", "Settings", edits), fields);
  const showSettings = settingList(fields, `arenas.${first.name}.`);
  settings.open = byId("arena-list").childElementCount === 0;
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
      setText(members, `${count(arena.count)} active`);
      fill.replaceChildren(...gauges(arena));
      stats.replaceChildren(...figures(arena));
      const used = tiers.filter(([tier]) => tier === "hot" || history[tier].values.some(Boolean));
      drawChart(
        chart,
        used.map(([tier, color]) => ({ series: history[tier], color })),
        { fromZero: true, axis: 36 },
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
      showSettings(arena.settings);
      setText(edits, arena.settings.some(({ edited }) => edited) ? "edited here" : "");
    },
  ];
}

export function startArenas() {
  const [show, text] = [list(byId("arena-list"), (arena) => arena.name, card), byId("yaml")];
  let latest = "";
  // The text is shown too, since a page that is not on loopback has no clipboard.
  byId("copy-yaml").addEventListener("click", () => {
    setText(text, latest);
    navigator.clipboard?.writeText(latest).catch(() => getSelection()?.selectAllChildren(text));
  });
  whileVisible("arenas", 300, async () => {
    const [{ arenas }, { settings }] = await Promise.all([get("arenas"), get("settings")]);
    const tuned = arenas.map((arena) => {
      const keys = Object.keys(arena.config).map((key) => `arenas.${arena.name}.${key}`);
      return { ...arena, settings: settings.filter(({ key }) => keys.includes(key)) };
    });
    show(tuned);
    latest = yaml(tuned);
    byId("arena-tools").hidden = arenas.length === 0;
    if (text.textContent) setText(text, latest);
  });
}

import { get } from "../api.js";
import { drawChart } from "../chart.js";
import { byId, element, list, setText } from "../dom.js";
import { brief, colorAt } from "../format.js";
import { whileVisible } from "../session.js";

/** @param {Series} first @returns {[HTMLElement, (series: Series, index: number) => void]} */
function plot(first) {
  const [canvas, value, when] = [element("canvas"), element("span", "number"), element("small")];
  let line = { series: first, color: "" };
  /** @type {number | undefined} */
  let cursor;
  const draw = () => {
    const index = drawChart(canvas, [line], { axis: true, cursor });
    setText(value, brief(line.series.values[index]));
    setText(when, cursor === undefined ? "" : `tick ${line.series.ticks[index]}`);
  };
  canvas.addEventListener("pointermove", (event) => {
    cursor = event.offsetX;
    draw();
  });
  canvas.addEventListener("pointerleave", () => {
    cursor = undefined;
    draw();
  });
  return [
    element("div", "plot", element("div", "heading", first.name, when, value), canvas),
    (series, index) => {
      line = { series, color: colorAt(index) };
      // Only once every plot is in the list does each know its size.
      queueMicrotask(draw);
    },
  ];
}

export function startPlots() {
  const show = list(byId("plot-list"), (series) => series.name, plot);
  whileVisible("plots", 300, async () => show((await get("plots")).plots));
}

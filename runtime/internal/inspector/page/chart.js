import { element, surface } from "./dom.js";
import { axisLabels, count } from "./format.js";

/** @typedef {{ from: number, to: number }} Span of ticks */
/** @typedef {{ pen: CanvasRenderingContext2D, x: (tick: number) => number, y: (value: number) => number,
 *   tickAt: (x: number) => number, left: number, right: number, bottom: number }} Chart in CSS pixels */

const labelStyle = { fillStyle: "#8d99ad", font: "10px Inter, system-ui, sans-serif" };

const ruler = Object.assign(/** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d")), labelStyle);

/** The room that the labels of an axis need. @param {number[]} values */
export function axisWidth(values) {
  const labels = values.length > 0 ? axisLabels(Math.min(...values), Math.max(...values)) : [];
  return Math.max(32, ...labels.map((label) => ruler.measureText(label).width + 6));
}

/** @param {Chart} chart @param {Series} series @param {string} color */
function drawLine({ pen, x, y, left, right, bottom }, { ticks, values }, color) {
  if (ticks.length === 0) return;
  pen.beginPath();
  for (const [i, tick] of ticks.entries()) pen.lineTo(x(tick), y(values[i]));
  Object.assign(pen, { strokeStyle: color, lineWidth: 1.4, lineJoin: "round" }).stroke();
  pen.lineTo(x(ticks[ticks.length - 1]), bottom);
  pen.lineTo(x(ticks[0]), bottom);
  const fade = pen.createLinearGradient(0, 0, 0, bottom);
  fade.addColorStop(0, `${color}44`);
  fade.addColorStop(1, `${color}06`);
  Object.assign(pen, { fillStyle: fade }).fill();
  // Where points are far apart, dots tell them from the lines that merely join them.
  if (ticks.length > (right - left) / 10) return;
  pen.fillStyle = color;
  for (const [i, tick] of ticks.entries()) pen.fillRect(x(tick) - 1.5, y(values[i]) - 1.5, 3, 3);
}

/** @param {Chart} chart @param {Span} span */
function drawTickAxis({ pen, x, left, right, bottom }, { from, to }) {
  const room = pen.measureText(count(to)).width + 18;
  const least = Math.max(((to - from) * room) / Math.max(right - left, 1), 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  pen.textAlign = "center";
  for (let tick = Math.ceil(from / step) * step; tick <= to; tick += step) {
    pen.fillRect(Math.round(x(tick)), bottom, 1, 3);
    pen.fillText(count(tick), Math.min(x(tick), right + 3 - pen.measureText(count(tick)).width / 2), bottom + 13);
  }
}

/**
 * Draws series as filled lines.
 * @param {HTMLCanvasElement} canvas
 * @param {{ series: Series, color: string }[]} lines
 * @param {{ fromZero?: boolean, axis?: number, span?: Span }} options axis is the width for labels of the values.
 *   A span is labelled too; without one, the chart covers the ticks of the first line
 * @returns {Chart}
 */
export function drawChart(canvas, lines, { fromZero, axis, span }) {
  const { pen, width, height } = surface(canvas);
  const { ticks } = lines[0].series;
  const { from, to } = span ?? { from: ticks[0] ?? 0, to: ticks.at(-1) ?? 0 };
  const values = lines.flatMap(({ series }) => series.values);
  const [low, high] = [fromZero ? 0 : Math.min(...values), Math.max(...values)];
  const labels = axis && values.length > 0 ? axisLabels(low, high) : [];
  Object.assign(pen, labelStyle);
  const [left, right, bottom] = [axis ?? 0, width - 3, height - (span ? 15 : 0)];
  /** @type {Chart} */
  const chart = {
    ...{ pen, left, right, bottom },
    x: (tick) => left + (to > from ? (tick - from) / (to - from) : 1) * (right - left),
    y: (value) => bottom - 2 - (high > low ? (value - low) / (high - low) : fromZero ? 0 : 0.5) * (bottom - 5),
    tickAt: (x) => from + ((x - left) / Math.max(right - left, 1)) * (to - from),
  };
  pen.textAlign = "right";
  if (labels.length > 0) pen.fillText(labels[1], left - 5, Math.min(chart.y(high) + 6, bottom - 1));
  if (labels.length > 0 && high > low) pen.fillText(labels[0], left - 5, bottom - 1);
  if (span) drawTickAxis(chart, span);
  canvas.ariaLabel =
    labels.length > 0 ? `from ${labels[0]} to ${labels[1]}, over the ticks ${count(from)} to ${count(to)}` : null;

  pen.fillStyle = "#ffffff10";
  for (const level of axis ? [2, bottom / 2, bottom - 2] : []) pen.fillRect(left, Math.round(level), width, 1);
  pen.save();
  pen.beginPath();
  pen.rect(left - 2, 0, width, bottom);
  pen.clip();
  for (const { series, color } of lines) drawLine(chart, series, color);
  pen.restore();
  return chart;
}

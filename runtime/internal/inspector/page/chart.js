import { surface } from "./dom.js";
import { short } from "./format.js";

/**
 * Draws series over the same ticks as filled lines.
 * @param {HTMLCanvasElement} canvas
 * @param {{ series: Series, color: string }[]} lines
 * @param {{ fromZero?: boolean, axis?: boolean, cursor?: number }} options cursor is in pixels from the left
 * @returns {number} the index of the first line's point under the cursor, or else of its last
 */
export function drawChart(canvas, lines, { fromZero, axis, cursor }) {
  const { pen, width, height } = surface(canvas);
  const { ticks } = lines[0].series;
  if (ticks.length === 0) return -1;
  const values = lines.flatMap(({ series }) => series.values);
  const low = fromZero ? 0 : Math.min(...values);
  const high = Math.max(...values);
  const [first, last] = [ticks[0], ticks[ticks.length - 1]];
  const left = axis ? 32 : 0;
  const x = (/** @type {number} */ tick) => left + (last > first ? (tick - first) / (last - first) : 1) * (width - left - 3);
  const y = (/** @type {number} */ value) =>
    height - 2 - (high > low ? (value - low) / (high - low) : fromZero ? 0 : 0.5) * (height - 5);

  pen.fillStyle = "#ffffff10";
  for (const level of axis ? [2, height / 2, height - 2] : []) pen.fillRect(left, Math.round(level), width, 1);
  for (const { series, color } of lines) {
    pen.beginPath();
    series.ticks.forEach((tick, i) => {
      pen.lineTo(x(tick), y(series.values[i]));
    });
    Object.assign(pen, { strokeStyle: color, lineWidth: 1.4, lineJoin: "round" }).stroke();
    pen.lineTo(x(last), height);
    pen.lineTo(x(first), height);
    const fade = pen.createLinearGradient(0, 0, 0, height);
    fade.addColorStop(0, `${color}44`);
    fade.addColorStop(1, `${color}06`);
    pen.fillStyle = fade;
    pen.fill();
  }
  if (axis) {
    Object.assign(pen, { fillStyle: "#8d99ad", font: "10px Inter, system-ui, sans-serif", textAlign: "right" });
    pen.fillText(short(high), left - 5, Math.min(y(high) + 6, height - 1), left - 5);
    if (high > low) pen.fillText(short(low), left - 5, height - 1, left - 5);
  }
  const index = cursor === undefined ? ticks.length - 1 : ticks.findLastIndex((tick) => x(tick) <= Math.max(cursor, x(first)));
  pen.fillStyle = lines[0].color;
  pen.beginPath();
  pen.arc(x(ticks[index]), y(lines[0].series.values[index]), 2.3, 0, 2 * Math.PI);
  pen.fill();
  return index;
}

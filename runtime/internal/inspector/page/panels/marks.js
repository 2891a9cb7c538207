// Drawing and picking the entities of a layer.
import { decodeBytes } from "../api.js";
import { Dust } from "./dust.js";

/** @typedef {{ x: number, y: number, size: number }} Place */

const markBytes = 24;

/** @param {number} color */
const cssColor = (color) => `#${color.toString(16).padStart(8, "0")}`;

/** @type {Record<string, number[]>} corners, as x and y in turn */
const polygons = {
  square: [-1, -1, 1, -1, 1, 1, -1, 1],
  triangle: [0, -1, 1, 1, -1, 1],
  diamond: [0, -1, 1, 0, 0, 1, -1, 0],
  cross: [-1, -4, 1, -4, 1, -1, 4, -1, 4, 1, 1, 1, 1, 4, -1, 4, -1, 1, -4, 1, -4, -1, -1, -1].map((quarters) => quarters / 4),
};

export class Marks {
  /** @param {Layer} layer @param {[number, number]} origin */
  constructor(layer, origin) {
    this.data = new DataView(decodeBytes(layer.marks).buffer);
    this.count = this.data.byteLength / markBytes;
    this.shape = layer.shape ?? "";
    this.origin = origin;
  }

  /** @param {number} index @returns {Place} */
  place(index) {
    const number = (/** @type {number} */ at) => this.data.getFloat32(index * markBytes + at, true);
    return { x: this.origin[0] + number(0), y: this.origin[1] + number(4), size: number(8) };
  }

  /** @param {number} index */
  entity(index) {
    return this.data.getFloat64(index * markBytes + 16, true);
  }

  /** @param {number} entity @returns {Place | null} */
  find(entity) {
    for (let index = 0; index < this.count; index++) if (this.entity(index) === entity) return this.place(index);
    return null;
  }

  /** The entity nearest to a point among those within reach of it, or 0. @param {{ x: number, y: number }} point @param {number} reach */
  pick(point, reach) {
    let [best, least] = [0, Infinity];
    for (let index = 0; index < this.count; index++) {
      const { x, y, size } = this.place(index);
      const distance = Math.hypot(x - point.x, y - point.y);
      if (distance < least && distance <= Math.max(size / 2, reach)) [best, least] = [this.entity(index), distance];
    }
    return best;
  }

  /** Up to a few of the marks' colours, for a legend. */
  colors() {
    const found = new Set();
    for (let index = 0; index < Math.min(this.count, 300); index++) found.add(this.color(index));
    const sorted = [...found].sort((a, b) => a - b);
    return sorted.filter((_, i) => i % Math.ceil(sorted.length / 4) === 0).map((color) => cssColor(color).slice(0, 7));
  }

  /** As 0xrrggbbaa. @param {number} index */
  color(index) {
    return this.data.getUint32(index * markBytes + 12);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} view @param {number} scale */
  draw(pen, view, scale) {
    const dust = this.count > 1500 ? new Dust(pen.canvas.clientWidth, pen.canvas.clientHeight) : null;
    let paint = -1;
    for (let index = 0; index < this.count; index++) {
      const color = this.color(index);
      const place = this.place(index);
      const x = (place.x - view.left) * scale;
      const y = (place.y - view.top) * scale;
      const width = place.size * scale;
      if (dust && width < 4.5) {
        dust.add(x, y, Math.max(Math.round(width * 0.9), 2), color);
        continue;
      }
      if (color !== paint) pen.fillStyle = cssColor(color);
      paint = color;
      this.drawShape(pen, x, y, Math.max(width / 2, 1.7));
    }
    dust?.drawOn(pen);
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius */
  drawShape(pen, x, y, radius) {
    const corners = polygons[this.shape];
    pen.beginPath();
    if (corners) for (let i = 0; i < corners.length; i += 2) pen.lineTo(x + corners[i] * radius, y + corners[i + 1] * radius);
    else pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (this.shape === "ring") pen.arc(x, y, 0.7 * radius, 2 * Math.PI, 0, true);
    pen.fill();
  }
}

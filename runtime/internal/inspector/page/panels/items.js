// Drawing and picking the items of the display list.
import { decodeBytes } from "../api.js";
import { Dust } from "./dust.js";

/** @typedef {import("./sprites.js").Sprite} Sprite */
/** The items from start up to end. @typedef {{ start: number, end: number }} Stretch */

const itemBytes = 40;
const [dot, square, triangle, diamond, ring, cross, picture, label] = Array(8).keys();
/** However far the view is zoomed out, an entity is this many pixels wide. */
const smallest = 3.4;

/** @param {number} color */
const cssColor = (color) => `#${color.toString(16).padStart(8, "0")}`;

/** @type {Record<number, number[]>} corners, as x and y in turn */
const polygons = {
  [square]: [-1, -1, 1, -1, 1, 1, -1, 1],
  [triangle]: [0, -1, 1, 1, -1, 1],
  [diamond]: [0, -1, 1, 0, 0, 1, -1, 0],
  [cross]: [-1, -4, 1, -4, 1, -1, 4, -1, 4, 1, 1, 1, 1, 4, -1, 4, -1, 1, -4, 1, -4, -1, -1, -1].map((quarters) => quarters / 4),
};

/** @param {CanvasRenderingContext2D} pen @param {number} shape @param {number} x @param {number} y @param {number} across @param {number} down half of its size */
function drawShape(pen, shape, x, y, across, down) {
  const corners = polygons[shape];
  pen.beginPath();
  if (shape === dot || shape === ring) pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  else for (let i = 0; i < corners.length; i += 2) pen.lineTo(x + corners[i] * across, y + corners[i + 1] * down);
  if (shape === ring) pen.ellipse(x, y, 0.7 * across, 0.7 * down, 0, 2 * Math.PI, 0, true);
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {Label} text @param {number} x @param {number} y @param {number} size */
function drawLabel(pen, { line, align }, x, y, size) {
  pen.font = `${size}px Game`;
  const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText(line);
  pen.fillText(line, x - align * width, y + (ascent - descent) / 2);
}

/** Moves both edges onto whole pixels, which leaves no seams between tiles. @param {number} middle @param {number} half */
function snap(middle, half) {
  const [low, high] = [middle - half, middle + half].map((edge) => Math.round(edge * devicePixelRatio) / devicePixelRatio);
  return [(low + high) / 2, (high - low) / 2];
}

export class Items {
  /** @param {Frame} frame @param {Sprite[]} sprites */
  constructor(frame, sprites) {
    this.data = new DataView(decodeBytes(frame.items).buffer);
    this.count = this.data.byteLength / itemBytes;
    this.frame = frame;
    this.sprites = sprites;
  }

  /** The color is 0xrrggbbaa. @param {number} number */
  item(number) {
    const [data, at] = [this.data, number * itemBytes];
    return {
      x: this.frame.origin[0] + data.getFloat32(at, true),
      y: this.frame.origin[1] + data.getFloat32(at + 4, true),
      width: data.getFloat32(at + 8, true),
      height: data.getFloat32(at + 12, true),
      angle: data.getFloat32(at + 16, true),
      color: data.getUint32(at + 20),
      index: data.getUint32(at + 24, true),
      shape: data.getUint8(at + 28),
      flip: data.getUint8(at + 29) === 1,
      entity: data.getFloat64(at + 32, true),
    };
  }

  /** The entity nearest to a point among those within reach of it, or 0.
   * @param {Stretch} stretch @param {{ x: number, y: number }} point @param {number} reach */
  pick({ start, end }, point, reach) {
    let [best, least] = [0, Infinity];
    for (let number = start; number < end; number++) {
      const { x, y, width, height, entity } = this.item(number);
      const distance = Math.hypot(x - point.x, y - point.y);
      const inside = Math.abs(x - point.x) <= width / 2 && Math.abs(y - point.y) <= height / 2;
      if (entity && distance < least && (inside || distance <= reach)) [best, least] = [entity, distance];
    }
    return best;
  }

  /** Up to a few of the colours of shapes and labels, for a legend. @param {Stretch} stretch */
  colors({ start, end }) {
    const items = Array.from({ length: Math.min(end - start, 300) }, (_, i) => this.item(start + i));
    const sorted = [...new Set(items.flatMap(({ shape, color }) => (shape === picture ? [] : color)))].sort((a, b) => a - b);
    return sorted.filter((_, i) => i % Math.ceil(sorted.length / 4) === 0).map((color) => cssColor(color).slice(0, 7));
  }

  /** @param {CanvasRenderingContext2D} pen @param {Stretch} stretch @param {Box} view @param {number} scale */
  draw(pen, { start, end }, view, scale) {
    let [dust, paint] = [/** @type {Dust | null} */ (null), -1];
    pen.imageSmoothingEnabled = false;
    for (let number = start; number < end; number++) {
      const item = this.item(number);
      const { shape, color, index } = item;
      let [x, y] = [(item.x - view.left) * scale, (item.y - view.top) * scale];
      if (shape < picture && end - start > 1500 && item.entity && item.width * scale < 4.5) {
        dust ??= new Dust(pen.canvas.clientWidth, pen.canvas.clientHeight);
        dust.add(x, y, Math.max(Math.round(item.width * scale * 0.9), 2), color);
        continue;
      }
      if (color !== paint) pen.fillStyle = cssColor(color);
      paint = color;
      if (shape === label) {
        drawLabel(pen, this.frame.texts[index], x, y, item.height * scale);
        continue;
      }
      const least = item.entity ? smallest : 0;
      let [across, down] = [Math.max(item.width * scale, least) / 2, Math.max(item.height * scale, least) / 2];
      if (shape === picture) [[x, across], [y, down]] = [snap(x, across), snap(y, down)];
      const turned = item.angle !== 0 || item.flip;
      if (turned) {
        pen.save();
        pen.translate(x, y);
        pen.rotate(item.angle);
        pen.scale(item.flip ? -1 : 1, 1);
        [x, y] = [0, 0];
      }
      if (shape === picture) this.sprites[index].draw(pen, color, x - across, y - down, 2 * across, 2 * down);
      else drawShape(pen, shape, x, y, across, down);
      if (turned) pen.restore();
    }
    dust?.drawOn(pen);
  }
}

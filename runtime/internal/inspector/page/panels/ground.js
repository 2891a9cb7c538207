// What lies under the entities: grids, and lines that give a sense of scale.
import { decodeBytes, get } from "../api.js";

/** @type {Map<string, { version: string, image: ImageBitmap }>} */
const grids = new Map();

/** Returns a grid layer at one pixel a cell, fetching it only when it has changed. @param {Layer} layer */
export async function gridImage(layer) {
  const version = `${layer.grid} ${layer.color}`;
  const known = grids.get(layer.name);
  if (known?.version === version) return known.image;
  const { width, height, walls } = await get("grid", [["layer", layer.name]]);
  const bits = decodeBytes(walls);
  const pixels = new ImageData(width, height);
  const words = new DataView(pixels.data.buffer);
  const wall = Number.parseInt(layer.color.slice(1), 16);
  const floor = wall - (wall & 255) + Math.round((wall & 255) * 0.16);
  for (let cell = 0; cell < width * height; cell++) words.setUint32(4 * cell, (bits[cell >> 3] >> (cell & 7)) & 1 ? wall : floor);
  const image = await createImageBitmap(pixels);
  grids.set(layer.name, { version, image });
  return image;
}

/** @param {CanvasRenderingContext2D} pen @param {ImageBitmap} image @param {Box} view @param {number} scale */
export function drawGrid(pen, image, view, scale) {
  pen.imageSmoothingEnabled = scale < 1;
  pen.drawImage(image, -view.left * scale, -view.top * scale, image.width * scale, image.height * scale);
}

/** @param {CanvasRenderingContext2D} pen @param {Box} view @param {number} scale */
export function drawRules(pen, view, scale) {
  const [width, height] = [(view.right - view.left) * scale, (view.bottom - view.top) * scale];
  const gap = 10 ** Math.ceil(Math.log10(14 / scale)) * scale;
  pen.fillStyle = "#ffffff08";
  for (let x = (-view.left * scale) % gap; x < width; x += gap) pen.fillRect(Math.round(x), 0, 1, height);
  for (let y = (-view.top * scale) % gap; y < height; y += gap) pen.fillRect(0, Math.round(y), width, 1);
}

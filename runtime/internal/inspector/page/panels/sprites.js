// The display list's images, which are sent once, and their tinted parts.
import { decodeBytes } from "../api.js";

/** By digest, the most recently used last. @type {Map<string, ImageBitmap>} */
const images = new Map();
/** @type {Map<string, OffscreenCanvas>} */
const tinted = new Map();
const [mostImages, mostPixels, mostTinted] = [500, 16e6, 4096];

export const knownImages = () => [...images.keys()];

/** Takes in a frame's new images, and lets go of the oldest that it does not use. @param {Frame} frame */
export async function receiveImages(frame) {
  const used = new Map();
  for (const { image } of frame.sprites) {
    if (!used.has(image))
      used.set(image, images.get(image) ?? (await createImageBitmap(new Blob([decodeBytes(frame.images[image])]))));
  }
  const byRecency = [...used, ...[...images].reverse().filter(([digest]) => !used.has(digest))];
  let pixels = 0;
  const kept = byRecency.slice(0, mostImages).filter(([digest, { width, height }]) => {
    pixels += width * height;
    return used.has(digest) || pixels <= mostPixels;
  });
  images.clear();
  for (const [digest, image] of kept.reverse()) images.set(digest, image);
  return frame.sprites.map((place) => new Sprite(used.get(place.image), place));
}

export class Sprite {
  /** @param {ImageBitmap} image @param {SpritePlace} place */
  constructor(image, place) {
    this.image = image;
    this.place = place;
    this.name = Object.values(place).join();
  }

  /** A canvas has no tint that leaves transparency alone, so each colour gets a copy. @param {number} rgb */
  tint(rgb) {
    const known = tinted.get(`${this.name} ${rgb}`);
    if (known) return known;
    const { x, y, width, height } = this.place;
    const copy = new OffscreenCanvas(width, height);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (copy.getContext("2d", { willReadFrequently: true }));
    pen.drawImage(this.image, -x, -y);
    const pixels = pen.getImageData(0, 0, width, height);
    for (const [channel, shift] of [16, 8, 0].entries()) {
      for (let at = channel; at < pixels.data.length; at += 4) pixels.data[at] *= ((rgb >> shift) & 255) / 255;
    }
    pen.putImageData(pixels, 0, 0);
    if (tinted.size >= mostTinted) tinted.clear();
    tinted.set(`${this.name} ${rgb}`, copy);
    return copy;
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {number} color as 0xrrggbbaa
   * @param {number} left @param {number} top @param {number} across @param {number} down
   */
  draw(pen, color, left, top, across, down) {
    const { x, y, width, height } = this.place;
    pen.globalAlpha = (color & 255) / 255;
    if (color >>> 8 === 0xffffff) pen.drawImage(this.image, x, y, width, height, left, top, across, down);
    else pen.drawImage(this.tint(color >>> 8), left, top, across, down);
    pen.globalAlpha = 1;
  }
}

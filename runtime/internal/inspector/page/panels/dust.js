const sheet = document.createElement("canvas");
let image = new ImageData(1, 1);

/** Marks too small to have a shape. Setting their pixels is many times quicker than drawing each. */
export class Dust {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    if (image.width !== width || image.height !== height) {
      image = new ImageData(Math.max(width, 1), Math.max(height, 1));
      Object.assign(sheet, { width: image.width, height: image.height });
    }
    this.pixels = new DataView(image.data.fill(0).buffer);
    this.width = image.width;
    this.height = image.height;
  }

  /** Where marks overlap, their opacity adds up. @param {number} x @param {number} y @param {number} side @param {number} color */
  add(x, y, side, color) {
    const left = Math.round(x - side / 2);
    const top = Math.round(y - side / 2);
    for (let row = Math.max(top, 0); row < Math.min(top + side, this.height); row++) {
      for (let column = Math.max(left, 0); column < Math.min(left + side, this.width); column++) {
        const at = 4 * (row * this.width + column);
        this.pixels.setUint32(at, color + Math.min(this.pixels.getUint8(at + 3), 255 - (color & 255)));
      }
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawOn(pen) {
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(sheet, 0, 0);
  }
}

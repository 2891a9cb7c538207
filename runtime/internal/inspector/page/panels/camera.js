/** Maps the world to a canvas: x, y is the point in the middle, and scale is pixels to the unit. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** What steers it: the script's camera if there is one, all that there is, the selection, or the user.
   * @type {"game" | "fit" | "follow" | "free"} */
  mode = "game";
  /** All that has been seen while fitting. @type {Box | null} */
  fitted = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /** @param {number} left @param {number} top in pixels */
  toWorld(left, top) {
    return {
      x: this.x + (left - this.canvas.clientWidth / 2) / this.scale,
      y: this.y + (top - this.canvas.clientHeight / 2) / this.scale,
    };
  }

  /** @returns {Box} */
  view() {
    const [near, far] = [this.toWorld(0, 0), this.toWorld(this.canvas.clientWidth, this.canvas.clientHeight)];
    return { left: near.x, top: near.y, right: far.x, bottom: far.y };
  }

  /** The view only ever grows to fit, since one that breathed with the entities would be hard to watch. @param {Box | null} bounds */
  fit(bounds) {
    if (!bounds) return;
    const old = this.fitted ?? bounds;
    const [left, top] = [Math.min(old.left, bounds.left), Math.min(old.top, bounds.top)];
    const [right, bottom] = [Math.max(old.right, bounds.right), Math.max(old.bottom, bounds.bottom)];
    this.fitted = { left, top, right, bottom };
    this.show(this.fitted, 8);
  }

  /** @param {Box} box @param {number} margin in pixels */
  show({ left, top, right, bottom }, margin) {
    const scale = Math.min(
      (this.canvas.clientWidth - 2 * margin) / (right - left),
      (this.canvas.clientHeight - 2 * margin) / (bottom - top),
    );
    this.scale = scale > 0 && Number.isFinite(scale) ? scale : 20;
    this.x = (left + right) / 2;
    this.y = (top + bottom) / 2;
  }

  /** @param {number} right @param {number} down in pixels */
  pan(right, down) {
    this.mode = "free";
    this.x -= right / this.scale;
    this.y -= down / this.scale;
  }

  /** Keeps the point under left, top in its place. @param {number} factor @param {number} left @param {number} top */
  zoom(factor, left, top) {
    const before = this.toWorld(left, top);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-12), 1e12);
    const after = this.toWorld(left, top);
    if (this.mode !== "follow") this.pan((after.x - before.x) * this.scale, (after.y - before.y) * this.scale);
  }
}

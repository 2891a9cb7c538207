/** @typedef {import("../chart.js").Span} Span */

const usualLength = 1800;

/** Which ticks the plots show. */
export class Viewport {
  /** The ticks that there are. */
  first = 0;
  last = 0;
  /** The game's tick, which is before the last after a rewind. */
  now = 0;
  length = usualLength;
  /** The tick at the right edge, or null to keep up with the game. @type {number | null} */
  end = null;

  /** @returns {Span} */
  span() {
    const wanted = this.end ?? this.now + this.length / 2;
    const to = Math.round(Math.min(Math.max(wanted, this.first + this.length), this.last));
    return { from: Math.min(Math.max(Math.round(to - this.length), this.first), to), to };
  }

  /** @param {number} end */
  moveTo(end) {
    this.end = end >= this.last && this.now === this.last ? null : end;
  }

  /** Keeps a tick in its place. @param {number} factor above 1 to zoom in @param {number} [tick] */
  zoom(factor, tick) {
    const { from, to } = this.span();
    const anchor = tick ?? (this.end === null ? this.now : (from + to) / 2);
    const before = Math.max(Math.min(this.length, this.last - this.first), 1);
    this.length = Math.min(Math.max(before / factor, 4), Math.max(this.last - this.first, usualLength));
    this.moveTo(anchor + ((to - anchor) * this.length) / before);
  }

  /** Moves just far enough to show a tick. @param {number} tick */
  reveal(tick) {
    const { from, to } = this.span();
    if (tick < from || tick > to) this.moveTo(tick > to ? tick : tick + this.length);
  }

  reset() {
    this.length = usualLength;
    this.end = null;
  }
}

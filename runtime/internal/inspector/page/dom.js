// Everything from a script reaches the page through here, as text nodes and never as markup.

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} kind @returns {T} */
export function typed(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} [className] @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection in it survives. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} color @param {number} [share] of a bar; without it, a small square */
export function swatch(color, share) {
  const made = element("i", share === undefined ? "swatch" : "");
  made.style.background = color;
  if (share !== undefined) made.style.width = `${Math.min(share, 1) * 100}%`;
  return made;
}

/**
 * Returns a function that makes parent show a list. Rows are kept by key and
 * updated in place, so that focus, typing and open details survive.
 * @template Item
 * @param {HTMLElement} parent
 * @param {(item: Item) => string | number} keyOf
 * @param {(item: Item) => [HTMLElement, (item: Item, index: number) => void]} create
 * @returns {(items: Item[]) => void}
 */
export function list(parent, keyOf, create) {
  /** @type {Map<string | number, ReturnType<typeof create>>} */
  const rows = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, [row]] of rows) {
      if (!keys.has(key)) {
        rows.delete(key);
        row.remove();
      }
    }
    items.forEach((item, index) => {
      const [row, update] = rows.get(keyOf(item)) ?? create(item);
      rows.set(keyOf(item), [row, update]);
      if (parent.children[index] !== row) parent.insertBefore(row, parent.children[index] ?? null);
      update(item, index);
    });
  };
}

/** Sizes a canvas to its place and clears it. Draw on the result in CSS pixels. @param {HTMLCanvasElement} canvas */
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}

const grouped = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export const count = (value) => grouped.format(Math.round(value));

/** Such as 1.2M. @param {number} value */
export const short = (value) => compact.format(value);

/** @param {number} value @param {string[]} units each a thousand of the last */
function scaled(value, units) {
  const step = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), units.length - 1);
  return `${Number((value / 1000 ** step).toPrecision(3))} ${units[step]}`;
}

/** @param {number} nanoseconds */
export const duration = (nanoseconds) => scaled(Math.round(nanoseconds), ["ns", "µs", "ms", "s"]);

/** @param {number} value */
export const bytes = (value) => scaled(value, ["B", "KB", "MB", "GB"]);

/** @param {Scalar} value @param {number} [digits] */
export function brief(value, digits = 5) {
  return String(typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(digits)) : (value ?? "nil"));
}

/** Writes keys as Lua would, such as bag[1].name. @param {Scalar[]} path */
export function pathText(path) {
  const steps = path.map((key) =>
    /^[A-Za-z_]\w*$/.test(`${key}`) && typeof key === "string" ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return steps.join("").replace(/^\./, "");
}

const palette = ["#44aaff", "#ff8a4c", "#4fd68f", "#f25f8b", "#b48cff", "#f5d04e", "#45d8dc", "#c9d1d9"];

/** @param {number} index */
export const colorAt = (index) => palette[index % palette.length];

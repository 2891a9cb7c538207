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

/** Rounds to so many significant digits, but never to fewer than two decimals. @param {Scalar} value @param {number} [digits] */
export function brief(value, digits = 5) {
  if (typeof value !== "number" || Number.isInteger(value)) return String(value ?? "nil");
  return String(Number(value.toPrecision(Math.max(digits, Math.floor(Math.log10(Math.abs(value))) + 3))));
}

/** The two ends of an axis, with digits enough for each to be within about a hundredth of its length.
 * @param {number} low @param {number} high */
export function axisLabels(low, high) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const digits = high > low ? Math.min(Math.max(Math.ceil(Math.log10(size / (high - low))) + 2, 3), 17) : 6;
  const notation = size >= 1e15 || (size > 0 && size < 1e-4) ? "scientific" : digits > 4 ? "standard" : "compact";
  const whole = notation === "standard" ? Math.floor(Math.log10(size)) + 1 : 0;
  const format = new Intl.NumberFormat("en", { notation, maximumSignificantDigits: Math.max(digits, whole) });
  return [format.format(low), format.format(high)];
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

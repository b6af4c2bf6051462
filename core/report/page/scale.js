// Scales: functions from data to a position, with the `ticks` to label and their `format`.

/** The least of 1, 2, 5, 10, 20 … times a power of ten that is at least `step`.
 * @type {(step: number) => number} */
function roundStep(step) {
  const power = 10 ** Math.floor(Math.log10(step));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= step * (1 - 1e-9));
}

/** @type {(step: number, low: number, high: number) => number[]} */
function multiples(step, low, high) {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

/** Labels ticks that are `step` apart with the same number of digits.
 * @type {(step: number, size: number) => Format} */
function tickNamer(step, size) {
  const power = (number) => Math.floor(Math.log10(number) + 1e-9);
  if (size < 1e-3 || size >= 1e7) return (tick) => formatNumber(tick, 6);
  return (tick) => tick.toFixed(Math.max(0, -power(step))).replace("-", "−");
}

/** With `rounded`, the scale starts and ends at a tick.
 * @type {(values: number[], from: number, to: number, rounded?: boolean) => Scale} */
function linearScale(values, from, to, rounded = false) {
  let [low, high] = [smallest(values), largest(values)];
  if (high - low <= 1e-6 * Math.abs(high)) {
    const margin = Math.abs(high) / 10 || 1;
    [low, high] = [low - margin, high + margin];
  }
  const step = roundStep((high - low) / (Math.abs(to - from) < 120 ? 4 : 6));
  if (rounded) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];
  const scale = (value) => from + ((value - low) / (high - low)) * (to - from);
  return Object.assign(scale, {
    ticks: multiples(step, low, high),
    format: tickNamer(step, Math.max(-low, high)),
  });
}

/** @type {(values: number[], from: number, to: number, rounded?: boolean) => Scale} */
function logScale(values, from, to, rounded = false) {
  let [low, high] = [smallest(values), largest(values)].map(Math.log10);
  if (rounded) [low, high] = [Math.floor(low), Math.ceil(high)];
  const scale = (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from);
  const ticks = multiples(Math.ceil((high - low) / 6), low, high).map((power) => 10 ** power);
  return Object.assign(scale, { ticks, format: formatNumber });
}

/** Whether positive values span too much for a linear scale to show the small ones.
 * @type {(values: number[]) => boolean} */
function spansDecades(values) {
  return smallest(values) > 0 && largest(values) > 20 * smallest(values);
}

/** Each of `names` in the middle of an equal band.
 * @type {(names: string[], from: number, to: number) => Scale<string>} */
function bandScale(names, from, to) {
  const scale = (name) => from + ((names.indexOf(name) + 0.5) / names.length) * (to - from);
  return Object.assign(scale, { ticks: names });
}

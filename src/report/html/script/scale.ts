export interface ValueScale {
  /** Where a value lies between the lowest, 0, and the highest, 1. */
  place(value: number): number;
  ticks: { at: number; label: string }[];
}

/**
 * States hold numbers from 5e-324 to 1.8e308, and two runs may differ by one bit. uPlot finds no ticks
 * for such ranges, so values are mapped to the range 0 to 1.
 */
export function createScale(values: readonly (number | null)[]): ValueScale {
  const numbers = values.filter((value) => value !== null);
  const low = numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const high = numbers.reduce((a, b) => Math.max(a, b), -Infinity);
  if (!(low < high)) return { place: () => 0.5, ticks: low === high ? [{ at: 0.5, label: short(low) }] : [] };
  const shrink = Number.isFinite(high - low) ? 1 : 0.5;
  const place = (value: number) => (value * shrink - low * shrink) / (high * shrink - low * shrink);
  const top = short(high) === short(low) ? `+${short(high - low)}` : short(high);
  const ticks = [
    { at: 0, label: short(low) },
    { at: 1, label: top },
  ];
  if (low < 0 && high > 0 && Math.abs(place(0) - 0.5) < 0.25)
    ticks.splice(1, 0, { at: place(0), label: '0' });
  return { place, ticks };
}

function short(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) return value.toExponential(1);
  return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** Round whole numbers from `first` to `last`, for an axis. */
export function roundTicks(first: number, last: number): number[] {
  const rough = Math.max(1, (last - first) / 6);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const ticks: number[] = [];
  for (let tick = Math.ceil(first / step) * step; tick <= last; tick += step) ticks.push(tick);
  return ticks;
}

/** Plots and the timeline share these margins, so that their frames line up. */
export const MARGIN_PX = { left: 84, right: 14 };

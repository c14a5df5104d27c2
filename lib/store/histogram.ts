import type { Histogram } from "./records.js";

export function addDuration(histogram: Histogram, ms: number): void {
  const bucket = String(Number(ms.toPrecision(2)));
  histogram[bucket] = (histogram[bucket] ?? 0) + 1;
}

export function addHistogram(sum: Histogram, more: Histogram): void {
  for (const [bucket, count] of Object.entries(more)) sum[bucket] = (sum[bucket] ?? 0) + count;
}

/** The nearest-rank percentile, for `fraction` in (0, 1]; `null` for an empty histogram. */
export function percentile(histogram: Histogram, fraction: number): number | null {
  const buckets = Object.entries(histogram).sort(([a], [b]) => Number(a) - Number(b));
  let remaining = Math.ceil(fraction * buckets.reduce((sum, [, count]) => sum + count, 0));
  for (const [bucket, count] of buckets) {
    remaining -= count;
    if (remaining <= 0) return Number(bucket);
  }
  return null;
}

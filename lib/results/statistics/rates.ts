import { Z_95 } from "../../checks/retrieval/figures.js";
import type { Totals } from "../../store/records.js";

/** Errors and skips measure nothing, so no rate counts them. */
export type Measurements = Pick<Totals, "pass" | "fail">;

export const measuredOf = ({ pass, fail }: Measurements): number => pass + fail;

export const rateOf = (counts: Measurements): number | null =>
  measuredOf(counts) ? counts.pass / measuredOf(counts) : null;

/** Both passed and failed within one run. */
export const isFlaky = ({ pass, fail }: Measurements): boolean => pass > 0 && fail > 0;

/** Wilson's 95% score interval for the pass rate. */
export function wilsonInterval({ pass, fail }: Measurements): [low: number, high: number] | null {
  const n = pass + fail;
  if (!n) return null;
  const centre = (pass + Z_95 ** 2 / 2) / (n + Z_95 ** 2);
  const reach = (Z_95 * Math.sqrt((pass * fail) / n + Z_95 ** 2 / 4)) / (n + Z_95 ** 2);
  return [pass ? centre - reach : 0, fail ? centre + reach : 1];
}

/** pass^k, the chance that k repetitions all pass: C(pass, k) / C(n, k), which is unbiased. It needs k measurements. */
export function passHatK({ pass, fail }: Measurements, k: number): number | null {
  if (pass + fail < k) return null;
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, pass - drawn) / (pass + fail - drawn);
  return chance;
}

const KS = [1, 2, 3, 5, 10];

/** The mean pass^k of the measured cases, for each usual k that all of them have the repetitions for. */
export function meanPassHatK(cases: Measurements[]): { k: number; value: number }[] {
  const measured = cases.filter(measuredOf);
  return KS.filter((k) => measured.length && measured.every((each) => measuredOf(each) >= k)).map((k) => ({
    k,
    value: measured.reduce((sum, each) => sum + (passHatK(each, k) ?? 0), 0) / measured.length,
  }));
}

import { randomFrom } from "../../cases/draws.js";

const TRIALS = 10_000;
const BITS = 30;

/**
 * Fisher's randomization test on paired differences, one-sided each way: if the two sides were alike, the chance of a
 * sum this low, and of one this high. Up to 13 differences every pattern of signs is tried; beyond that a fixed sample.
 */
export function signFlipTest(differences: number[]): { drop: number; rise: number } {
  const changed = differences.filter((difference) => Math.abs(difference) > 1e-12);
  const observed = changed.reduce((sum, difference) => sum + difference, 0);
  const isExact = 2 ** changed.length <= TRIALS;
  const [trials, random] = [isExact ? 2 ** changed.length : TRIALS, randomFrom("signs")];
  let [lower, higher] = [0, 0];
  // The first pattern is the one that was observed, so no chance is ever 0.
  for (let trial = 0; trial < trials; trial++) {
    let [sum, signs] = [0, trial];
    for (let index = 0; index < changed.length; index++) {
      if (!isExact && trial && index % BITS === 0) signs = random(2 ** BITS);
      sum += (changed[index] ?? 0) * (1 - 2 * ((signs >> (index % BITS)) & 1));
    }
    if (sum <= observed + 1e-9) lower++;
    if (sum >= observed - 1e-9) higher++;
  }
  return { drop: lower / trials, rise: higher / trials };
}

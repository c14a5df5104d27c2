import { type Measurements, measuredOf } from "./rates.js";

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  return logFactorials[n] ?? 0;
}

const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** Fisher's exact test, one-sided: if nothing changed, the chance that `after` gets this many of the failures or more. */
export function chanceOfDrop(before: Measurements, after: Measurements): number {
  const failures = before.fail + after.fail;
  const [n, m] = [measuredOf(before), measuredOf(after)];
  let chance = 0;
  for (let own = after.fail; own <= Math.min(failures, m); own++)
    chance += Math.exp(logChoose(m, own) + logChoose(n, failures - own) - logChoose(n + m, failures));
  // Rounded, so that an exact 1/20 is not lost to the logarithms' last digits.
  return Math.min(1, Number(chance.toPrecision(9)));
}

/** Holm's correction. Whatever ties the tests together, the chance of any false alarm stays within the level. */
export function holm(chances: number[]): number[] {
  const adjusted = [...chances];
  const ascending = chances.map((chance, index) => ({ chance, index })).sort((a, b) => a.chance - b.chance);
  let highest = 0;
  ascending.forEach(({ chance, index }, rank) => {
    highest = Math.max(highest, Math.min(1, chance * (chances.length - rank)));
    adjusted[index] = highest;
  });
  return adjusted;
}

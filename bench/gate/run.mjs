// How often the gate cries wolf, and how many repetitions a flaky case needs. Seeded, so the figures repeat exactly.

import { compareCases } from "../../dist/lib/results/statistics/changes.js";
import { counted } from "../../dist/lib/system/plain-text.js";
import { alarmRate, seededRandom } from "./simulate.mjs";

const SUITES = [1, 10, 70];
const REPS = [3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 125, 150, 200, 250, 300, 400, 500];
const row = (cells) => console.log(`| ${cells.join(" | ")} |`);

console.log("False alarms in 5,000 comparisons of unchanged cases, whose pass rates lie between 30% and 95%");
row(["repetitions", ...SUITES.map((cases) => counted(cases, "case"))]);
for (const reps of [3, 10, 30, 100]) {
  const shares = SUITES.map((cases) => {
    const random = seededRandom(`${cases} ${reps}`);
    const rates = () => Array.from({ length: cases }, () => 0.3 + 0.65 * random()).map((rate) => [rate, rate]);
    return `${(100 * alarmRate(compareCases, { rates, reps, trials: 5000, random })).toFixed(1)}%`;
  });
  row([reps, ...shares]);
}

console.log("\nRepetitions that find one case's fall in 80% of 400 comparisons, while the others stay at 90%");
row(["fall", ...SUITES.map((cases) => counted(cases, "case"))]);
for (const fall of [
  [1, 0],
  [0.95, 0.2],
  [0.95, 0.5],
  [0.9, 0.7],
]) {
  const needed = SUITES.map((cases) => {
    const rates = () => [fall, ...Array(cases - 1).fill([0.9, 0.9])];
    const random = seededRandom(`${cases} ${fall}`);
    return REPS.find((reps) => alarmRate(compareCases, { rates, reps, trials: 400, random, only: "0" }) >= 0.8);
  });
  row([`${100 * fall[0]}% to ${100 * fall[1]}%`, ...needed]);
}

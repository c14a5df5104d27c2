import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { alarmRate, seededRandom } from "../../bench/gate/simulate.mjs";
import { compareCases, repsNeeded } from "../../lib/results/statistics/changes.js";
import { chanceOfDrop, holm } from "../../lib/results/statistics/exact-test.js";
import { meanPassHatK, passHatK, wilsonInterval } from "../../lib/results/statistics/rates.js";

const of = (pass, n) => ({ pass, fail: n - pass, error: 0, skipped: 0 });
const one = (totals, more = {}) => ({ test_id: "A", hash: "h", declared_flaky: false, totals, ...more });
const choose = (n, k) => (k < 0 || k > n ? 0n : k === 0 ? 1n : (choose(n - 1, k - 1) * BigInt(n)) / BigInt(k));
const counts = fc.integer({ min: 1, max: 40 }).chain((n) => fc.integer({ min: 0, max: n }).map((pass) => of(pass, n)));

test("each end of the Wilson interval is the rate from which the observed one lies 1.96 deviations away", () => {
  fc.assert(
    fc.property(counts, (totals) => {
      const n = totals.pass + totals.fail;
      const [low, high] = wilsonInterval(totals);
      expect(low).toBeLessThan(high);
      for (const end of [low, high])
        expect(Math.abs(totals.pass / n - end)).toBeCloseTo(1.959964 * Math.sqrt((end * (1 - end)) / n), 5);
    }),
    { seed: 1 },
  );
  expect(wilsonInterval(of(3, 3))).toEqual([expect.closeTo(0.4385, 4), 1]);
  expect(wilsonInterval(of(0, 0))).toBeNull();
});

test("pass^k is the share of k-sets that all passed, and needs k measurements of every case", () => {
  expect([1, 2, 3, 4, 5].map((k) => passHatK(of(3, 4), k))).toEqual([0.75, 0.5, 0.25, 0, null]);
  expect(meanPassHatK([of(2, 2), of(3, 4), of(0, 0)])).toEqual([
    { k: 1, value: 0.875 },
    { k: 2, value: 0.75 },
  ]);
});

test("the exact test agrees with a count in whole numbers, and stays finite for a huge run", () => {
  fc.assert(
    fc.property(counts, counts, (a, b) => {
      const [n, m, failures] = [a.pass + a.fail, b.pass + b.fail, a.fail + b.fail];
      let ways = 0n;
      for (let own = b.fail; own <= m; own++) ways += choose(m, own) * choose(n, failures - own);
      expect(chanceOfDrop(a, b) / (Number(ways) / Number(choose(n + m, failures)))).toBeCloseTo(1, 7);
    }),
    { seed: 1 },
  );
  expect(chanceOfDrop(of(90_000, 100_000), of(90_000, 100_000))).toBeCloseTo(0.503, 3);
});

test("Holm's correction scales by rank and never reorders", () => {
  expect(holm([0.04, 0.01, 0.03, 0.5])).toEqual([0.09, 0.04, 0.09, 0.5]);
  expect([1, 3, 12, 13, 70].map(repsNeeded)).toEqual([3, 4, 5, 6, 7]);
});

test.each([
  ["scripted", of(1, 1), of(0, 1), {}, "regressed"],
  ["scripted", of(3, 3), of(2, 3), {}, "regressed"],
  ["scripted", of(0, 3), of(0, 3), {}, "still_failing"],
  ["scripted", of(0, 3), of(3, 3), {}, "improved"],
  ["scripted", of(3, 3), of(2, 3), { declared_flaky: true }, "noise"],
  ["scripted", of(19, 20), of(18, 20), {}, "noise"],
  ["scripted", of(19, 20), of(0, 20), {}, "regressed"],
  ["scripted", of(3, 3), of(0, 3), { hash: "other" }, "edited"],
  ["scripted", of(0, 0), of(0, 3), {}, "new"],
  ["scripted", of(3, 3), { ...of(0, 0), skipped: 3 }, {}, "unmeasured"],
  ["model", of(2, 2), of(0, 2), {}, "too_few"],
  ["model", of(3, 3), of(0, 3), {}, "regressed"],
  ["model", of(0, 10), of(9, 10), {}, "improved"],
])("in %s mode, from %j to %j with %j is %s", (mode, before, after, more, change) => {
  expect(compareCases([one(before)], [one(after, more)], mode).cases).toMatchObject([{ change }]);
});

describe("in a seeded simulation", () => {
  test.each([
    [1, 3],
    [1, 100],
    [10, 20],
    [70, 3],
    [70, 10],
    [70, 30],
  ])("%d unchanged flaky cases of %d repetitions raise an alarm in at most 5 of 100 comparisons", (cases, reps) => {
    const random = seededRandom(cases * reps);
    const rates = () => Array.from({ length: cases }, () => 0.3 + 0.65 * random()).map((rate) => [rate, rate]);
    expect(alarmRate(compareCases, { rates, reps, trials: cases === 1 ? 10_000 : 1000, random })).toBeLessThanOrEqual(
      0.05,
    );
  });

  test("a flaky case that falls from 90% to 10% among 69 others is found with 20 repetitions", () => {
    const rates = () => [[0.9, 0.1], ...Array(69).fill([0.8, 0.8])];
    const found = alarmRate(compareCases, { rates, reps: 20, trials: 200, random: seededRandom(1), only: "0" });
    expect(found).toBeGreaterThan(0.9);
  });

  test("a deterministic case that newly fails is always found, with one repetition, among flaky ones", () => {
    const rates = () => [[1, 0], ...Array(69).fill([0.5, 0.5])];
    const simulation = { rates, reps: 1, trials: 100, random: seededRandom(1), only: "0", deterministic: ["0"] };
    expect(alarmRate(compareCases, simulation)).toBe(1);
  });
});

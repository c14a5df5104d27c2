import { expect, test } from "vitest";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { HEALTHY_BRAINS } from "./healthy-brains.js";
import { disposable, histories } from "./support.js";

const { EXPLORE_OPERATIONS, EXPLORE_SEED = "healthy" } = process.env;
const BRAINS = [
  ["reference", inProcess],
  ...Object.entries(HEALTHY_BRAINS).map(([name, brain]) => [name, () => disposable(brain)]),
];
const SHARE = Number(EXPLORE_OPERATIONS ?? 10_000) / BRAINS.length;

test.concurrent.each(BRAINS)(
  "generated histories raise no alarm on a healthy brain, and leave nothing in it: %s",
  async (name, start) => {
    const troubles = [];
    let made = 0;
    for await (const { result, dirty, operations } of histories(start(), `${EXPLORE_SEED} ${name}`)) {
      if (result.outcome !== "pass" || dirty) troubles.push(result.reason);
      made += operations;
      if (made >= SHARE || troubles.length > 5) break;
    }
    if (EXPLORE_OPERATIONS) console.log(`${name}: ${made} operations`);
    expect(troubles).toEqual([]);
  },
  EXPLORE_OPERATIONS ? 3_600_000 : undefined,
);

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { cache } from "../../scripts/field/install.mjs";
import { documented, failuresOf } from "../support/documented.js";

test("a server from PyPI that searches by meaning fails only the cases that the docs list", async () => {
  await execa(process.execPath, [packagePath("scripts/field/run.mjs"), "--no-install", "qdrant"]);
  const run = JSON.parse(readFileSync(join(cache, "qdrant.json"), "utf8"));
  const { failures, totals } = documented("qdrant");
  expect(failuresOf(run)).toEqual(failures);
  expect(run).toMatchObject({ totals: { error: 0 }, restarts: 0, left_behind: 0 });
  // Whether a search by meaning finds a random word is chance, and a miss is skipped.
  expect(run.totals.pass).toBeGreaterThan(totals.pass / 2);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { cache, offlineEnvironment } from "../../scripts/field/install.mjs";
import { brainproof } from "../support/cli.js";
import { documented, failuresOf } from "../support/documented.js";
import { scratch } from "../support/scratch.js";

test("a server from PyPI that searches by meaning fails only the cases that the docs list", async () => {
  await execa(process.execPath, [packagePath("scripts/field/run.mjs"), "--no-install", "qdrant"]);
  const run = JSON.parse(readFileSync(join(cache, "qdrant.json"), "utf8"));
  const { failures, totals } = documented("qdrant");
  expect(failuresOf(run)).toEqual(failures);
  expect(run).toMatchObject({ totals: { error: 0 }, restarts: 0, left_behind: 0 });
  // Whether a search by meaning finds a random word is chance, and a miss is skipped.
  expect(run.totals.pass).toBeGreaterThan(totals.pass / 2);
});

test("it beats a substring search and BM25 on paraphrases", async () => {
  async function paraphrases(target, options = {}) {
    const args = ["bench", "--target", target, "--sizes", "50", "--store", scratch(), "--json"];
    return JSON.parse((await brainproof(args, options)).stdout).bench.parts[0].kinds.find(
      ({ kind }) => kind === "paraphrase",
    );
  }
  const [meaning, substring] = [
    await paraphrases("qdrant", { env: offlineEnvironment }),
    await paraphrases("server-memory"),
  ];
  expect(meaning.intervals["ndcg@10"][0]).toBeGreaterThan(
    Math.max(substring.intervals["ndcg@10"][1], meaning.bm25["ndcg@10"]),
  );
});

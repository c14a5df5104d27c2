import { expect, test } from "vitest";
import { offlineEnvironment } from "../../scripts/field/install.mjs";
import { brainproof } from "../support/cli.js";
import { documented } from "../support/documented.js";
import { scratch } from "../support/scratch.js";

test("a server from PyPI that searches by meaning has only the finding that the docs list", async () => {
  const args = ["run", "--target", "qdrant", "--reps", "1", "--store", scratch(), "--json"];
  const run = JSON.parse((await brainproof(args, { env: offlineEnvironment })).stdout);
  const { lacks, passed } = documented("qdrant");
  expect(run.findings.map(lacks)).toEqual([false]);
  expect(run).toMatchObject({ totals: { error: 0 }, restarts: 0, left_behind: 0 });
  // Whether a search by meaning finds a random word is chance, and a miss is skipped.
  expect(run.totals.pass).toBeGreaterThan(passed / 2);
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

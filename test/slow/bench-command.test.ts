import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runDocumentSchema } from "../../lib/results/run-document.js";
import { datasetFile } from "../support/bench.js";
import { brainproof } from "../support/cli.js";
import { testBrain } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const NASTY = "<script>alert(1)</script> | \u001b[2J";

test("the baseline is measured, gated, exported, and compared with its saved document", async () => {
  const cwd = scratch();
  const dataset = datasetFile(
    { "a b": "kilns fire", c: `ovens ${NASTY}` },
    { kiln: ["a b"], [`none ${NASTY}`]: ["a b"], zzz: ["c"] },
  );
  const files = "--trec run --qrels qrels --junit j.xml --markdown m.md --html site".split(" ");
  const first = await brainproof(["bench", dataset, "--target", "bm25", "--json", "--min", "ndcg@10=0.9", ...files], {
    cwd,
  });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  expect(first.exitCode).toBe(1);
  expect(runDocumentSchema.parse(JSON.parse(first.stdout))).toMatchObject({
    workload: "bench",
    metrics: {
      ...{ queries: 3, "ndcg@10": 1 / 3, "recall@5": 1 / 3, "recall@10": 1 / 3, "mrr@10": 1 / 3 },
      ...{ search_p50_ms: expect.any(Number), search_p95_ms: expect.any(Number), reply_chars: expect.any(Number) },
    },
  });
  expect(read("run")).toBe("q1 Q0 a%20b 1 1 brainproof\nq2 Q0 c 1 1 brainproof\nq3 Q0 %untraced-1 1 1 brainproof\n");
  expect(read("qrels")).toBe("q1 brainproof a%20b 1\nq2 brainproof a%20b 1\nq3 brainproof c 1\n");
  expect(read("j.xml")).toMatch(/failures="1".*name="bench-set ndcg@10 at least 0.9"/s);
  expect(read("m.md")).toMatch(/^## brainproof: failed.*and has 0.3333/s);
  expect(read("site/run.html")).toMatch(/Quality by number of documents.*The worst questions.*&lt;script&gt;/s);
  expect(read("site/index.html")).toContain("Gate failed.");
  for (const page of readdirSync(join(cwd, "site")))
    expect(read(`site/${page}`)).not.toMatch(/<script>alert|cannot be shown/);

  writeFileSync(join(cwd, "before.json"), first.stdout);
  const second = await brainproof(["bench", dataset, "--target", "bm25", "--baseline", "before.json", ...files], {
    cwd,
  });
  expect([second.exitCode, second.stdout.includes("\u001b")]).toEqual([0, false]);
  expect(second.stdout).toMatch(/bm25 on set.jsonl: nDCG@10 0.333.*bench-set +3 +0.333 +0.333 +0 +0 +unchanged/s);
  expect(await brainproof(["rescore", "latest"], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("is a bench"),
  });
});

test.each([
  [["--min", "ndgc@10=0.5"], /did you mean "ndcg@10"/],
  [["--min", "ndcg@10=60"], /goes from 0 to 1/],
  [["--queries", "5"], /--queries needs a dataset/],
  [["absent"], /absent: no such file or folder/],
  [["--trec", "mine.txt"], /the file exists and is not such a report/],
])("bench %j is refused, and nothing runs", async (args, message) => {
  const cwd = scratch({ "mine.txt": "1 Q0 d 1 1 mine\n" });
  const { exitCode, stderr } = await brainproof(["bench", ...args], { cwd });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain("measuring");
});

test("a bench that is killed in a user's server is resumed, and leaves only the user's note", async () => {
  const cwd = scratch();
  let [running, stored] = [undefined, 0];
  const brain = await testBrain((healthy) => ({
    ingest(args) {
      if (++stored === 120) running.kill("SIGKILL");
      return healthy.ingest(args);
    },
  }));
  brain.healthy.ingest({ source_id: "mine", content: "A note of my own.", title: "", domain: "brain-test" });
  running = brainproof(["bench", "--target", brain.url, "--sizes", "50,100"], { cwd });
  expect((await running).signal).toBe("SIGKILL");
  const run = JSON.parse((await brainproof(["resume", "latest", "--json"], { cwd })).stdout);
  expect(run).toMatchObject({ totals: { pass: 2 }, left_behind: 0, reps: [{ epoch: 1 }, { epoch: 2 }] });
  expect(brain.held()).toEqual(["mine"]);
});

// Holds the metrics to trec_eval, question by question. BEIR=FOLDER runs the last test on a real dataset.
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { randomFrom, shuffled } from "../../lib/cases/draws.js";
import { qrels, trec } from "../../lib/report/formats/trec.js";
import { packagePath } from "../../lib/system/package.js";
import { benchOnce, jsonLines, listBrain } from "../support/bench.js";
import { scratch } from "../support/scratch.js";

const NAMES = { ndcg_cut_10: "ndcg@10", recall_5: "recall@5", recall_10: "recall@10", recip_rank: "mrr@10" };

/** `rankings` and `judgements` are the texts of two files. */
async function expectSameAsTrecEval(run, rankings, judgements = qrels({ run })) {
  const dir = scratch({ rankings, judgements });
  const measures = "-q -M 10 -m ndcg_cut.10 -m recall.5,10 -m recip_rank".split(" ");
  const { stdout } = await execa(packagePath(".ci/tools/trec/bin/trec_eval"), [
    ...measures,
    join(dir, "judgements"),
    join(dir, "rankings"),
  ]);
  const ours = new Map([["all", run.metrics], ...run.part.queries.map(({ id, scores }) => [id, scores])]);
  const lines = stdout.split("\n").map((line) => line.split(/\s+/));
  expect(lines).toHaveLength(4 * ours.size);
  const differing = lines.filter(
    ([name, id, value]) => !(Math.abs(ours.get(id)[NAMES[name]] - Number(value)) <= 0.0000501),
  );
  expect(differing).toEqual([]);
}

test("random rankings with tied scores and graded judgements", async () => {
  const random = randomFrom("rankings");
  const ids = Array.from({ length: 40 }, (_, i) => `d${i}`);
  const queries = Array.from({ length: 500 }, (_, i) => ({
    id: `q${i}`,
    // Grades from -1 to 3. Some questions have no relevant document, and some more than ten.
    grades: shuffled(random, [...ids, "absent"])
      .slice(0, 1 + random(25))
      .map((id) => [id, random(5) - 1]),
    // trec_eval puts the later id first in a tie, so this server does too.
    results: shuffled(random, ids)
      .slice(0, 1 + random(20))
      .map((id) => ({ id, score: random(4) }))
      .sort((a, b) => b.score - a.score || (a.id < b.id ? 1 : -1)),
  }));
  const rows = (of) => queries.flatMap(of).join("");
  const dataset = scratch({
    "corpus.jsonl": jsonLines(ids.map((id) => ({ _id: id, text: id }))),
    "queries.jsonl": jsonLines(queries.map(({ id }) => ({ _id: id, text: id }))),
    "qrels/test.tsv": rows(({ id, grades }) => grades.map(([document, grade]) => `${id}\t${document}\t${grade}\n`)),
  });
  const brain = listBrain((held, query) =>
    (queries.find(({ id }) => id === query)?.results ?? []).map(({ id, score }) => ({
      ...held.find(({ content }) => content === id),
      score,
    })),
  );
  const run = await benchOnce({ brain, dataset, depth: 20 });
  await expectSameAsTrecEval(
    run,
    rows(({ id, results }) => results.map((each) => `${id} Q0 ${each.id} 0 ${each.score} server\n`)),
    rows(({ id, grades }) => grades.map(([document, grade]) => `${id} 0 ${document} ${grade}\n`)),
  );
  await expectSameAsTrecEval(run, trec({ run }));
});

test("the baseline's exported run", async () => {
  const run = await benchOnce({
    target: "bm25",
    ...(process.env.BEIR ? { dataset: process.env.BEIR } : { sizes: [1000] }),
  });
  await expectSameAsTrecEval(run, trec({ run }));
});

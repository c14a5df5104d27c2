// Writes a DynamoDB export as AWS lays it out, with items that have every field of a real repetition.
import { createWriteStream, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { marshall } from "@aws-sdk/util-dynamodb";
import { RUBRIC } from "../../dist/lib/checks/rubric.js";

const ID = "01798156800000-0a1b2c3d";
const REPS_PER_RUN = 1000;

/** Every tenth repetition fails. */
const fails = (n) => n % 10 === 0;

function itemOf(n) {
  const run = Math.floor(n / REPS_PER_RUN);
  const at = new Date(Date.UTC(2026, 0, 1) + run * 8 * 3600_000 + (n % REPS_PER_RUN) * 137);
  const run_id = `${new Date(Date.UTC(2026, 0, 1) + run * 8 * 3600_000).toISOString().replace(/[-:]|\.\d+/g, "")}-kqze`;
  const noise = Math.imul(n, 2654435761) >>> 0;
  const test_id = `CASE-${String(Math.floor((n % REPS_PER_RUN) / 25)).padStart(3, "0")}`;
  const rep = (n % 25) + 1;
  const failed = fails(n);
  const spent = (k) => ({ input: 2000 + (noise % (900 * k)), output: 300 + (noise % (70 * k)), cost: 0.01 * k });
  return marshall({
    pk: `RUN#${run_id}`,
    sk: `REP#${test_id}#${String(rep).padStart(6, "0")}`,
    format: 1,
    kind: "rep",
    run_id,
    mode: "model",
    target: "staging",
    test_id,
    category: "needle_haystack",
    severity: "high",
    rep,
    outcome: failed ? "fail" : "pass",
    score: failed ? 40 + (noise % 40) : 85 + (noise % 16),
    sub_scores: Object.fromEntries(Object.entries(RUBRIC).map(([name, most], i) => [name, most - ((noise >>> i) % 3)])),
    critical_failures: failed ? ["missed_needle"] : [],
    cause: failed ? "brain" : null,
    reason: failed
      ? `brain_search did not return KB-${run_id}-r${rep}-needle for the word zq${noise.toString(36)}.`
      : `The judge gave ${85 + (noise % 16)}, and no claim was refuted.`,
    expected: failed ? `KB-${run_id}-r${rep}-needle` : null,
    found: failed ? "no results" : null,
    notes: [],
    epoch: 1,
    attempt: 1,
    finished_at: at.toISOString(),
    duration_ms: 3000 + (noise % 9000),
    index_lag_ms: noise % 400,
    tool_calls: 20 + (noise % 30),
    latency_ms: { brain_ingest: { 12: 9, [13 + (noise % 80)]: 11 }, brain_search: { [20 + (noise % 70)]: 3 } },
    tokens: 9000 + (noise % 4000),
    cost: 0.06,
    usage: { generator: spent(1), agent: spent(2), judge: spent(3) },
  });
}

export async function writeExport(dir, rows, files) {
  const folder = join(dir, "AWSDynamoDB", ID);
  mkdirSync(join(folder, "data"), { recursive: true });
  const paths = Array.from({ length: files }, (_, i) => join(folder, "data", `part${i}.json.gz`));
  for (const [i, path] of paths.entries()) {
    await pipeline(
      function* () {
        const end = Math.floor((rows * (i + 1)) / files);
        for (let n = Math.floor((rows * i) / files); n < end; ) {
          let lines = "";
          for (const stop = Math.min(end, n + 500); n < stop; n++) lines += `${JSON.stringify({ Item: itemOf(n) })}\n`;
          yield lines;
        }
      },
      createGzip(),
      createWriteStream(path),
    );
  }
  writeFileSync(join(folder, "manifest-summary.json"), JSON.stringify({ itemCount: rows }));
  return paths;
}

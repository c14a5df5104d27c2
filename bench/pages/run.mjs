// How long each page takes over HTTP with 100,000 repetitions stored: in one run, ended and running, and over many.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createEnvironment } from "../../dist/lib/engine/environment.js";
import { createRun, newRunId } from "../../dist/lib/engine/run-record.js";
import { summarize } from "../../dist/lib/engine/summarize.js";
import { loadConfig, openLocalStore, resolveRequest, run } from "../../dist/lib/index.js";
import { createPages } from "../../dist/lib/report/pages/app.js";
import { serveLoopback } from "../../dist/lib/system/loopback.js";

const [CASES, LIMIT_MS, REQUESTS] = [100, 200, 11];
const template = resolveRequest(loadConfig(), { cases: ["NIH-002"] });
const ids = Array.from({ length: CASES }, (_, i) => (i ? `CASE-${i}` : "NIH-002"));

/** Copies of one real repetition's record. Every case both passes and fails, which is the grid's worst case. */
async function fill(store, sample, reps, ended) {
  const cases = ids.map((test_id, i) => ({ ...template.cases[0], test_id, category: `c${i % 12}`, repetitions: reps }));
  const { run_id } = await createRun(
    store,
    { ...template, cases },
    `${newRunId()}${Math.random().toString(36).slice(2, 6)}`,
  );
  const failure = { outcome: "fail", cause: "brain", score: 40, reason: "It was not found. ".repeat(8) };
  for (const { test_id, category } of cases) {
    for (let rep = 1; rep <= reps; rep++)
      await store.putRep({ ...sample, run_id, test_id, category, rep, ...(rep % 4 === 1 && failure) });
  }
  // The repetition whose page is timed has the real one's artifacts: 26 documents and their calls.
  for (const key of await store.listArtifacts(`runs/${sample.run_id}/reps/`))
    await store.createArtifact(key.replace(sample.run_id, run_id), await store.readArtifact(key));
  if (ended) await summarize(createEnvironment(store, {}), run_id);
  return { run_id, cases };
}

async function time(url) {
  const [samples, cpu] = [[], []];
  while (samples.length < REQUESTS) {
    const [start, before] = [performance.now(), process.cpuUsage()];
    const reply = await fetch(url);
    const text = await reply.text();
    samples.push(performance.now() - start);
    const { user, system } = process.cpuUsage(before);
    cpu.push((user + system) / 1000);
    if (!reply.ok || text.includes("cannot be shown"))
      throw new Error(`${url} gave ${reply.status}, or a damaged page`);
  }
  samples.sort((a, b) => a - b);
  return [samples[REQUESTS >> 1], samples.at(-1), Math.max(...cpu)];
}

async function measure(title, runs, reps, ended) {
  const dir = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
  const real = await run({ cases: ["NIH-002"], reps: 1, store: dir });
  const store = openLocalStore(dir);
  try {
    const sample = await store.getRep(real.reps[0]);
    const made = [];
    while (made.length < runs) made.push(await fill(store, sample, reps, ended));
    const { run_id, cases } = made.at(-1);
    const server = await serveLoopback(createPages({ store, cases }).fetch, 0);
    const paths = {
      overview: "/",
      scorecard: "/scorecard",
      runs: "/runs",
      case: "/cases/NIH-002",
      run: `/runs/${run_id}`,
      "case in a run": `/runs/${run_id}/NIH-002?outcome=fail`,
      repetition: `/runs/${run_id}/NIH-002/1`,
      comparison: `/compare?a=${made[0].run_id}&b=${run_id}`,
    };
    // The first request also loads this process's HTTP client.
    await (await fetch(`${server.origin}/nothing`)).text();
    console.log(`\n${title}: median, slowest and most CPU time of ${REQUESTS} requests, the first included`);
    for (const [name, path] of Object.entries(paths)) {
      const figures = await time(server.origin + path);
      console.log(`${name.padEnd(14)} ${figures.map((ms) => `${ms.toFixed(0).padStart(4)} ms`).join(" ")}`);
      if (figures[0] >= LIMIT_MS) process.exitCode = 1;
    }
    await server.close();
  } finally {
    await store.close();
    rmSync(dir, { recursive: true });
  }
}

await measure("One run of 100 cases and 1,000 repetitions each", 1, 1000, true);
await measure("The same run, still going on", 1, 1000, false);
await measure("200 runs of 100 cases and 5 repetitions each", 200, 5, true);

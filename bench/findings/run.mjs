// Whether one fault of the reference brain gives one finding with the right impact, and two give two. About five minutes.
//   node bench/findings/run.mjs [--runs]
// With --runs each fault is a whole run instead: over stdio, ten repetitions at once. That takes about ten minutes.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import pMap from "p-map";
import { FAULTS } from "../../dist/lib/brain/faults/index.js";
import { faultyTarget } from "../../dist/lib/cli/fault-flag.js";
import { runOn } from "../../dist/lib/diagnose/matrix.js";
import { createLocalRunner, loadConfig, openLocalStore, resolveRequest } from "../../dist/lib/index.js";
import { packagePath } from "../../dist/lib/system/package.js";
import { together } from "./together.mjs";

const [PAIRS, AIM] = [200, 0.9];
const IMPACTS = JSON.parse(readFileSync(packagePath("test/fixtures/fault-impacts.json"), "utf8"));
const request = resolveRequest(loadConfig(), { reps: 1, seed: "findings" });

const failing = ({ reps }) => reps.flatMap(({ test_id, cause }) => (cause === "brain" ? test_id : []));
const told = ({ findings }) => findings.map(({ title, impact }) => `${title} [${impact}]`).join(" | ");

function report(what, results) {
  for (const { name, isRight, ...run } of results) if (!isRight) console.log(`  ${name}: ${told(run)}`);
  const right = results.filter(({ isRight }) => isRight).length;
  console.log(`${what}: ${right} of ${results.length}`);
  if (right < AIM * results.length) process.exitCode = 1;
}

async function wholeRun({ name }) {
  const dir = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
  const store = openLocalStore(dir);
  const runner = createLocalRunner(store);
  const { run_id } = await runner.start({ ...request, target: await faultyTarget(request.target, [name]) });
  const run = await runner.watch(run_id);
  await runner.close();
  await store.close();
  rmSync(dir, { recursive: true });
  return run;
}

const isWhole = process.argv.includes("--runs");
async function alone(fault) {
  const run = await (isWhole ? wholeRun(fault) : runOn(fault, request.cases, request.seed));
  return { ...fault, ...run, isRight: run.findings.length === 1 && run.findings[0].impact === IMPACTS[fault.name] };
}
const singles = await pMap(FAULTS, alone, { concurrency: isWhole ? 1 : 8 });
report("One finding, with the right impact", singles);

if (!isWhole) {
  // Two faults are unrelated if they break different promises and fail different cases.
  const one = fc.constantFrom(...singles.filter(({ durable }) => !durable));
  const unrelated = fc
    .tuple(one, one)
    .filter(([a, b]) => a.promise < b.promise && !failing(a).some((id) => failing(b).includes(id)));
  async function both([a, b]) {
    const run = await runOn(together(a.name, b.name), request.cases, request.seed);
    const shows = (fault) => failing(fault).some((id) => failing(run).includes(id));
    return shows(a) && shows(b) ? { name: `${a.name} + ${b.name}`, ...run, isRight: run.findings.length === 2 } : [];
  }
  const pairs = (
    await pMap(fc.sample(unrelated, { numRuns: PAIRS, seed: 1, unbiased: true }), both, { concurrency: 8 })
  ).flat();
  report(`Two findings, of the random pairs in which neither fault hides the other (${PAIRS} drawn)`, pairs);
}

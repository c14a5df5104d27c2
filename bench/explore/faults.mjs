// How many faults ten seconds of exploring find, and how small they are shrunk. It takes about ten minutes.
//   node bench/explore/faults.mjs [--reported] [--seed TEXT] [--seconds N] [--no-shrink] [FAULT...]
// Each fault is a server on stdio, explored by the local runner. A run is cancelled at its first failure.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { referenceTarget } from "../../dist/lib/adapters/resolve.js";
import { FAULTS } from "../../dist/lib/brain/faults/index.js";
import { faultyTarget } from "../../dist/lib/cli/fault-flag.js";
import { shrinkFindings } from "../../dist/lib/diagnose/explore/findings.js";
import { exploreRequest } from "../../dist/lib/engine/catalog.js";
import { createLocalRunner, loadConfig, openLocalStore } from "../../dist/lib/index.js";
import { REPORTED_FAULTS } from "./reported-faults.mjs";

const { values: flags, positionals } = parseArgs({
  options: {
    reported: { type: "boolean" },
    "no-shrink": { type: "boolean" },
    seed: { type: "string", default: "1" },
    seconds: { type: "string", default: "10" },
  },
  allowPositionals: true,
});

/** Only a fault that needs a restart is held to promise 13. Another may keep notes in memory, and would be found by that. */
function reportedTarget({ name, promise, durable = promise === 13 }) {
  const { capabilities, ...base } = referenceTarget();
  const connect = {
    command: process.execPath,
    args: [join(import.meta.dirname, "serve.mjs"), name, "{{tmp}}/brain.db"],
  };
  return { ...base, name, connect, capabilities: { ...capabilities, persistent: durable } };
}

async function measure(fault) {
  const dir = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
  const store = openLocalStore(dir);
  const runner = createLocalRunner(store);
  const request = exploreRequest(loadConfig(), {
    target: "reference",
    seconds: Number(flags.seconds),
    seed: `${flags.seed} ${fault.name}`,
  });
  const target = flags.reported ? reportedTarget(fault) : await faultyTarget(request.target, [fault.name]);
  const { run_id } = await runner.start({ ...request, target });
  const began = Date.now();
  let seconds;
  const run = await runner.watch(run_id, ({ totals }) => {
    if (!totals.fail || seconds !== undefined) return;
    seconds = (Date.now() - began) / 1000;
    void runner.cancel(run_id);
  });
  const first = { ...run, findings: run.findings.slice(0, 1) };
  const [finding] = (flags["no-shrink"] ? first : await shrinkFindings(store, first, { out: dir })).findings;
  await store.close();
  rmSync(dir, { recursive: true });
  return { seconds, finding, shrunk: finding?.shrunk };
}

const all = flags.reported ? Object.entries(REPORTED_FAULTS).map(([name, fault]) => ({ name, ...fault })) : FAULTS;
const faults = all.filter(({ name }) => !positionals.length || positionals.includes(name));
const results = [];
for (const fault of faults) {
  const { seconds, finding, shrunk } = await measure(fault);
  if (seconds !== undefined) results.push({ seconds, shrunk, isNamed: finding.promise === fault.promise });
  const size = shrunk ? `${shrunk.calls} calls, ${shrunk.confirmed.failed}/${shrunk.confirmed.of}` : "not shrunk";
  const outcome =
    seconds === undefined ? "MISSED" : `${seconds.toFixed(1)} s, ${size}: ${finding.promise} ${finding.title}`;
  console.log(`${fault.name} (${fault.promise}): ${outcome}`);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const confirmed = results.filter(({ shrunk }) => shrunk?.confirmed.failed);
console.log(`
Found ${results.length} of ${faults.length}, after a median of ${median(results.map(({ seconds }) => seconds))} s.
${results.filter(({ seconds }) => seconds > flags.seconds).length} of them showed only after ${flags.seconds} s, in a history that was still under way.
${results.filter(({ isNamed }) => isNamed).length} name the promise that the fault is filed under.`);
const calls = median(confirmed.map(({ shrunk }) => shrunk.calls));
if (!flags["no-shrink"])
  console.log(`${confirmed.length} were shrunk to a case that failed again, with a median of ${calls} calls.`);

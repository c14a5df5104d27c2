// Shrinks a failure under the first two faults of each promise, and runs each written case on that fault and on the
// healthy brain. For other faults: node bench/shrink/run.mjs all | NAME…
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DURABLE, referenceTarget } from "../../dist/lib/adapters/resolve.js";
import { openIndex } from "../../dist/lib/brain/document-index.js";
import { FAULTS } from "../../dist/lib/brain/faults/index.js";
import { serveOverHttp } from "../../dist/lib/brain/http.js";
import { referenceBrain } from "../../dist/lib/brain/reference.js";
import { brainServer } from "../../dist/lib/brain/server.js";
import { loadCases } from "../../dist/lib/cases/load.js";
import { loadConfig } from "../../dist/lib/config/load.js";
import { buildMatrix } from "../../dist/lib/diagnose/matrix.js";
import { prepareReplay } from "../../dist/lib/diagnose/replay.js";
import { writeShrunk } from "../../dist/lib/diagnose/shrink/files.js";
import { shrink } from "../../dist/lib/diagnose/shrink/shrink.js";
import { run } from "../../dist/lib/index.js";
import { openLocalStore } from "../../dist/lib/store/local/open.js";
import { packagePath } from "../../dist/lib/system/package.js";

const SEED = "shrink";
const named = process.argv.slice(2);
const isEarly = (fault) => FAULTS.filter(({ promise }) => promise === fault.promise).indexOf(fault) < 2;
const faults = FAULTS.filter((fault) =>
  named.length ? named.includes("all") || named.includes(fault.name) : isEarly(fault),
);
const cases = loadCases([packagePath("cases")]).filter((each) => each.default_set && each.script.length);
const dir = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
const store = join(dir, "store");

/** Serves a new brain for the length of `work`, which gets its profile's file. Only one on stdio can be restarted. */
async function withBrain({ name, brainOn, durable }, work) {
  const target = join(dir, "brain.yaml");
  if (durable) {
    const { connect } = referenceTarget([...(name ? ["--fault", name] : []), ...DURABLE]);
    writeFileSync(target, JSON.stringify({ connect, index_wait_s: 0 }));
    return work(target);
  }
  const brain = brainOn(openIndex());
  const { url, close } = await serveOverHttp(() => brainServer(brain), 0);
  writeFileSync(target, JSON.stringify({ connect: { url }, index_wait_s: 0 }));
  return work(target).finally(close);
}

const totalsOn = (brain, file) =>
  withBrain(brain, async (target) => (await run({ cases: [file], target, store })).totals);

async function measure(fault, test_id) {
  const { result, trials, file } = await withBrain(fault, async (target) => {
    const { run_id } = await run({ cases: [test_id], target, store, reps: 1, seed: SEED });
    const opened = openLocalStore(store);
    const replay = await prepareReplay(opened, loadConfig({}), { run_id, test_id, rep: 1 }).finally(opened.close);
    const shrinking = await shrink(replay);
    return {
      ...shrinking,
      file: shrinking.result && writeShrunk(dir, replay.of.test_id, "brain", shrinking.result).case_file,
    };
  });
  if (!result) return { trials, holds: false };
  const [faulty, healthy] = [
    await totalsOn(fault, file),
    await totalsOn({ brainOn: referenceBrain, durable: fault.durable }, file),
  ];
  return { trials, ...result, holds: faulty.fail > 0 && healthy.pass > 0 && !healthy.fail };
}

try {
  const matrix = await buildMatrix(cases, faults, SEED, () => {});
  const sizeOf = (id) => cases.find(({ test_id }) => test_id === id).num_documents;
  const keys = ["documents", "calls", "characters"];
  const rows = [];
  for (const fault of faults) {
    const { caught_by } = matrix.faults.find(({ name }) => name === fault.name);
    const [largest] = caught_by.toSorted((a, b) => sizeOf(b) - sizeOf(a));
    const row = largest ? await measure(fault, largest) : { trials: 0, holds: false };
    const changes = row.before ? keys.map((key) => `${row.before[key]} to ${row.after[key]} ${key}`) : [];
    const facts = [...changes, `${row.trials} trials`, ...(row.holds ? [] : ["DOES NOT HOLD"])];
    console.log(`${fault.name} (${largest ?? "no case"}): ${facts.join(", ")}`);
    rows.push(row);
  }
  const held = rows.filter(({ holds }) => holds);
  const spread = (read) => {
    const sorted = held.map(read).sort((a, b) => a - b);
    return `median ${sorted[sorted.length >> 1]}, most ${sorted.at(-1)}`;
  };
  console.log(`\n${held.length} of ${rows.length} written cases fail on their fault and pass on the healthy brain`);
  for (const key of keys)
    console.log(`${key}: ${spread((row) => row.before[key])}; after: ${spread((row) => row.after[key])}`);
  console.log(`trials: ${spread((row) => row.trials)}`);
  if (held.length < rows.length) process.exitCode = 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}

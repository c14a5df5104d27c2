// Runs the suite on the bundled profiles' real servers, and prints a Markdown table.
//   npm run field -- [--install-only | --no-install] [--drafts | --confirm | --explore | --bench] [PROFILE...]
// With --drafts it runs `init` on each server instead, and `doctor` on the unedited draft.
// With --explore it explores each server, and keeps the shrunk findings in the cache.
// With --bench it measures each on the built-in corpus, or on the dataset that DATASET names.
// With --confirm it shows each documented finding by raw calls.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { bundledNames, loadProfile } from "../../dist/lib/adapters/resolve.js";
import { score } from "../../dist/lib/results/bench-rows.js";
import { packagePath } from "../../dist/lib/system/package.js";
import { confirm } from "./confirm.mjs";
import { cache, commandOf, install, offlineEnvironment } from "./install.mjs";

const flag = { type: "boolean" };
const { values: flags, positionals } = parseArgs({
  options: { "install-only": flag, "no-install": flag, drafts: flag, confirm: flag, explore: flag, bench: flag },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !bundledNames().includes(name));
if (unknown) throw new Error(`there is no profile "${unknown}"; there are ${bundledNames().join(", ")}`);
const targets = (positionals.length ? positionals : bundledNames()).map((name) =>
  loadProfile(packagePath("profiles", `${name}.yaml`)),
);

const brainproof = (args, cwd = cache) =>
  spawnSync(process.execPath, [packagePath("dist/bin/brainproof.js"), ...args], {
    ...{ cwd, env: offlineEnvironment, encoding: "utf8", maxBuffer: 2 ** 28 },
  });
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function suite({ name }) {
  const started = Date.now();
  const { stdout, stderr } = brainproof(["run", "--target", name, "--reps", "1", "--json"]);
  if (!stdout) return printRow(name, `did not run: ${stderr.trim().split("\n").at(-1)}`) ?? false;
  writeFileSync(join(cache, `${name}.json`), stdout);
  const { totals, reps } = JSON.parse(stdout);
  const failed = reps.filter(({ outcome }) => outcome === "fail").map(({ test_id }) => test_id);
  printRow(
    name,
    totals.pass,
    totals.fail,
    totals.error,
    totals.skipped,
    Math.round((Date.now() - started) / 1000),
    failed.join(", "),
  );
  return totals.error === 0;
}

function draft({ name, connect }) {
  const folder = join(cache, "drafts", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const env = Object.entries(connect.env ?? {}).flatMap((pair) => ["--env", pair.join("=")]);
  const [init, doctor] = [["init", ...env, "--", ...commandOf(connect)], ["doctor"]].map((args) =>
    brainproof(args, folder),
  );
  writeFileSync(join(folder, "output.txt"), [init.stdout, init.stderr, doctor.stdout, doctor.stderr].join("\n"));
  const passes = init.status === 0 && doctor.status === 0;
  printRow(name, passes ? "passes" : `fails; see ${join(folder, "output.txt")}`);
  return passes;
}

function explore({ name, connect }) {
  const out = join(cache, "findings", name);
  rmSync(out, { recursive: true, force: true });
  // The servers from PyPI start and answer much more slowly.
  const flags = [
    "--seconds",
    connect.package ? "15" : "60",
    "--shrink-seconds",
    "20",
    "--seed",
    "field",
    "--out",
    out,
    "--json",
  ];
  const { stdout, stderr } = brainproof(["explore", "--target", name, ...flags]);
  if (!stdout) return printRow(name, `did not run: ${stderr.trim().split("\n").at(-1)}`) ?? false;
  writeFileSync(join(cache, `${name}-explored.json`), stdout);
  const { totals, metrics, findings } = JSON.parse(stdout);
  printRow(name, metrics.calls, metrics.histories, totals.error, findings.length);
  return totals.error === 0;
}

function bench({ name }) {
  const { DATASET } = process.env;
  const { stdout, stderr } = brainproof(["bench", ...(DATASET ? [resolve(DATASET)] : []), "--target", name, "--json"]);
  if (!stdout) return printRow(name, `did not run: ${stderr.trim().split("\n").at(-1)}`) ?? false;
  const run = JSON.parse(stdout);
  writeFileSync(join(cache, `${name}-${run.bench.dataset}.json`), stdout);
  for (const { metrics, kinds } of run.bench.parts) {
    const ofKind = (wanted) => kinds.find(({ kind }) => kind === wanted)?.metrics["ndcg@10"];
    printRow(
      ...[name, metrics.documents, ...[metrics["ndcg@10"], ofKind("paraphrase"), ofKind("keyword")].map(score)],
      ...[metrics.ingest_per_s, metrics.search_p95_ms, metrics.reply_chars].map((each) => Number(each?.toPrecision(2))),
    );
  }
  for (const { test_id, outcome, reason } of run.reps)
    if (outcome !== "pass") printRow(name, test_id, `${outcome}: ${reason}`);
  return run.totals.error === 0;
}

async function findings(target) {
  const results = await confirm(target);
  for (const [finding, isSeen] of results) printRow(target.name, finding, isSeen ? "yes" : "NO");
  return results.every(([, isSeen]) => isSeen);
}

const MODES = {
  drafts: [["Profile", "doctor on the draft"], draft, targets.filter(({ connect }) => !connect.module)],
  confirm: [["Profile", "Finding", "Seen"], findings],
  explore: [["Profile", "Calls", "Histories", "Errors", "Findings"], explore],
  bench: [
    [
      "Profile",
      "Documents",
      "nDCG@10",
      "Paraphrase",
      "Keyword",
      "Stored a second",
      "Search p95 (ms)",
      "Reply characters",
    ],
    bench,
  ],
  suite: [["Profile", "Passed", "Failed", "Errors", "Skipped", "Seconds", "Failed cases"], suite],
};
const [heads, measure, chosen = targets] = MODES[Object.keys(MODES).find((mode) => flags[mode]) ?? "suite"];

if (!flags["no-install"]) await install(targets);
if (!flags["install-only"]) {
  for (const row of [heads, heads.map(() => "---")]) printRow(...row);
  // A server's failures are results. Only a run that could not measure is a fault here.
  for (const target of chosen) if (!(await measure(target))) process.exitCode = 1;
}

// Measures the bundled profiles' real servers, confirms what it finds, and writes docs/scorecard.md.
//   npm run field -- [--install-only | --no-install] [--reuse] [--drafts | --confirm | --bench] [PROFILE...]
// With profiles named, it measures those and writes no page. With --reuse it keeps the runs of an earlier call.
// With --drafts it runs `init` on each server instead, and `doctor` on the unedited draft.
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
import { scorecardPage } from "./scorecard-page.mjs";

const flag = { type: "boolean" };
const { values: flags, positionals } = parseArgs({
  options: { "install-only": flag, "no-install": flag, drafts: flag, confirm: flag, reuse: flag, bench: flag },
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

/** How long to explore. The servers from PyPI start and answer much more slowly. */
const SECONDS = { npm: 20, pypi: 60 };

const confirmed = new Map();

function scorecard(names, more = []) {
  const { stdout, stderr } = brainproof(["scorecard", ...names, "--seed", "field", "--json", ...more]);
  if (!stdout) throw new Error(`there is no scorecard of ${names}: ${stderr.trim().split("\n").at(-1)}`);
  return JSON.parse(stdout);
}

async function scored(target) {
  const { name, connect } = target;
  const seconds = ["--seconds", `${connect.package ? SECONDS.npm : SECONDS.pypi}`];
  const [{ cases, findings, notes }] = scorecard([name], [...seconds, ...(flags.reuse ? [] : ["--fresh"])]).groups[0]
    .entries;
  const seen = await confirm(
    target,
    findings.map(({ id }) => id),
  );
  confirmed.set(name, new Set(seen.flatMap(({ ids, isSeen }) => (isSeen ? ids : []))));
  const doubts = findings.flatMap(({ id }) => (confirmed.get(name).has(id) ? [] : id));
  printRow(name, `${cases.passed} of ${cases.of}`, findings.length, doubts.join(", "), notes.join(" "));
  return !doubts.length;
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
  for (const { finding, isSeen } of results) printRow(target.name, finding, isSeen ? "yes" : "NO");
  return results.every(({ isSeen }) => isSeen);
}

const MODES = {
  drafts: [["Profile", "doctor on the draft"], draft, targets.filter(({ connect }) => !connect.module)],
  confirm: [["Profile", "Finding", "Seen"], findings],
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
  scorecard: [["Profile", "Cases passed", "Findings", "Not confirmed", "Notes"], scored],
};
const [heads, measure, chosen = targets] = MODES[Object.keys(MODES).find((mode) => flags[mode]) ?? "scorecard"];

if (!flags["no-install"]) await install(targets);
if (!flags["install-only"]) {
  for (const row of [heads, heads.map(() => "---")]) printRow(...row);
  // A server's failures are results. Only what could not be measured or confirmed is a fault here.
  for (const target of chosen) if (!(await measure(target))) process.exitCode = 1;
}
if (confirmed.size === bundledNames().length)
  writeFileSync(packagePath("docs/scorecard.md"), scorecardPage(scorecard(bundledNames()), confirmed, SECONDS));

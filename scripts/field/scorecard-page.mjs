// docs/scorecard.md, from the scorecard of the real servers and what raw calls have confirmed of it.
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { scorecardBlocks } from "../../dist/lib/report/formats/scorecard-markdown.js";
import { packagePath, VERSION } from "../../dist/lib/system/package.js";
import { printable } from "../../dist/lib/system/plain-text.js";

/** The mem0 profile is a module, which names its package itself. */
const mem0Package = () => /mem0ai==[\d.]+/.exec(readFileSync(packagePath("profiles/mem0/adapter.mjs"), "utf8"))[0];

/** An entry with its confirmed findings alone, and without the runs, which no reader has. */
function published(entry, confirmed) {
  const findings = entry.findings.filter(({ id }) => confirmed.has(id)).map(({ command, ...finding }) => finding);
  const isShown = (promise) =>
    findings.some(({ impact, promises }) => impact !== "difference" && promises.includes(promise));
  const promises = entry.promises.map((each) =>
    each.status === "broken" && !isShown(each.promise) ? { ...each, status: "not_tested" } : each,
  );
  const left = entry.findings.length - findings.length;
  const notes = left ? [`Findings that raw calls did not confirm are left out: ${left}.`] : [];
  const server = entry.name === "mem0" ? mem0Package() : entry.server;
  return { ...entry, server, runs: [], findings, promises, notes };
}

const introduction = ({ npm, pypi }) => `# Scorecard of real servers

This page compares the [bundled servers](real-servers.md), each at one version. \`npm run field\` writes it.

These servers never agreed to the [brain contract](targets.md#the-brain-contract), and several were made for another job
than it describes. "Broken" means that a reply differed from a promise, which its authors may not count as a bug. "Not
offered" means that the server or our profile of it lacks the feature. The order is that of the alphabet, and is no ranking.

## Method

Each server ran on an empty folder under [\`brainproof scorecard\`](findings.md#the-scorecard), version ${VERSION}, on ${new Date().toISOString().slice(0, 10)}.
That is the default cases once each, a bench on the built-in corpus, and exploring: ${npm} seconds for a server from npm and
${pypi} for one from PyPI. The times are from ${availableParallelism()} cores of an ${cpus()[0].model}.

For every finding here, a failure of the same kind was then shown by calls that do not go through brainproof. A broken
promise links to its finding and the proof. A kept promise is one that these runs could not break; a race or a rare fault
may have escaped them.
The 95% interval of an nDCG@10 is about ±0.12 at 100 documents and ±0.05 at 1,000.

## Results`;

/** `confirmed` holds, by the name of a profile, the ids of the findings that raw calls have shown. */
export function scorecardPage({ groups, ...scorecard }, confirmed, seconds) {
  const shown = groups.map((group) => ({
    ...group,
    entries: group.entries.map((entry) => published(entry, confirmed.get(entry.name))),
  }));
  const text = [introduction(seconds), ...scorecardBlocks({ ...scorecard, groups: shown })].join("\n\n");
  return printable(`${text.replaceAll(new RegExp(`${tmpdir()}/brainproof-\\w+`, "g"), "{{tmp}}")}\n`);
}

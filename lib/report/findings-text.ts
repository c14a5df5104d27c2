import type { Finding } from "../checks/findings/finding.js";
import { cutTo } from "../contract/fit.js";
import { promiseName, proofLines, seenIn, shrunkLine } from "../results/finding-wording.js";
import { acceptedReason, type Gate } from "../results/gate.js";
import { promiseRows } from "../results/promises.js";
import type { RunResults } from "../results/run-document.js";
import { oneLine } from "../results/wording.js";
import { commandLine } from "../system/shell.js";
import { table } from "./table.js";

const SHOWN = { first: 3, last: 4, characters: 200 };

/** The two ends of a proof. Its bug report has the rest. */
function shortProof(finding: Finding): string[] {
  const lines = proofLines(finding).map((line) =>
    line.length > SHOWN.characters ? `${cutTo(line, SHOWN.characters)}…` : line,
  );
  const isLong = lines.length > SHOWN.first + SHOWN.last + 3;
  return isLong ? [...lines.slice(0, SHOWN.first), "# …", ...lines.slice(-SHOWN.last)] : lines;
}

export const isKnownFinding = ({ cases, example }: Finding, gate: Gate): boolean =>
  !!example && cases.every((id) => acceptedReason(gate, id));

function findingText(finding: Finding, index: number, gate: Gate): string {
  const { title, impact, promise, detail, shrunk, command } = finding;
  const isKnown = isKnownFinding(finding, gate);
  const about = [impact, promise && promiseName(promise), seenIn(finding), isKnown && "a known failure"];
  const body = [
    oneLine(detail),
    ...shortProof(finding),
    ...(shrunk ? [shrunkLine(shrunk), `case:   ${shrunk.case_file}`, `calls:  ${shrunk.calls_file}`] : []),
    ...(command ? [`repeat: ${command}`] : []),
  ];
  return [
    `${index + 1}. ${oneLine(title)} (${about.filter(Boolean).join("; ")})`,
    ...(isKnown ? [] : body).map((line) => `   ${line}`),
  ].join("\n");
}

/** A run's findings for a terminal, worst first. `flags` say where the run is stored. */
export function findingTexts({ run_id, findings }: RunResults, gate: Gate, flags: string[]): string[] {
  const show = commandLine(["brainproof", "show", run_id, "--finding", "1", ...flags]);
  const shrinks = findings.some(({ command, shrunk }) => command && !shrunk);
  const hints = [
    `As a bug report: ${show}`,
    shrinks && "Add --shrink to a repeat command for the fewest calls that fail.",
  ];
  return findings.length
    ? [...findings.map((each, index) => findingText(each, index, gate)), hints.filter(Boolean).join("\n")]
    : [];
}

export const promisesText = ({ promises }: RunResults): string =>
  promises.length ? table(promiseRows(promises).map((row) => row.map(oneLine))) : "";

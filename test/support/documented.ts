import { readFileSync } from "node:fs";
import { packagePath } from "../../lib/system/package.js";

const ROWS = readFileSync(packagePath("docs/real-servers.md"), "utf8")
  .split("\n")
  .map((line) => line.split("|").map((cell) => cell.trim().replaceAll("`", "")));

/** What docs/real-servers.md says of a bundled profile: its row of results, the cases that fail, and those that may. */
export function documented(target) {
  const [, , version, ...counts] = ROWS.find((row) => row[1] === target);
  const [pass, fail, skipped] = counts.slice(-5, -2).map(Number);
  const findings = ROWS.filter((row) => /^[A-Z]{3}-\d/.test(row[1] ?? "") && row[2].split(", ").includes(target));
  const ids = findings.flatMap((row) => row[1].split(", "));
  const races = ids.flatMap((id) => /^(\S+) \(a race\)$/.exec(id)?.[1] ?? []);
  const failures = ids.flatMap((id) => (id.includes("(") ? [] : `${id} brain`)).sort();
  return { version, totals: { pass, fail, skipped, error: 0 }, failures, races };
}

export const failuresOf = ({ reps }, races = []) =>
  reps
    .flatMap(({ outcome, test_id, cause }) =>
      outcome === "fail" && !races.includes(test_id) ? `${test_id} ${cause}` : [],
    )
    .sort();

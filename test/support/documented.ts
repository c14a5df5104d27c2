import { readFileSync } from "node:fs";
import { packagePath } from "../../lib/system/package.js";

const ROWS = readFileSync(packagePath("docs/real-servers.md"), "utf8")
  .split("\n")
  .map((line) => line.split("|").map((cell) => cell.trim().replaceAll("`", "")));

/** What docs/real-servers.md says of a bundled profile: its row of results, and the cases of its findings. */
export function documented(target) {
  const [, , version, ...counts] = ROWS.find((row) => row[1] === target);
  const [pass, fail, skipped] = counts.slice(-5, -2).map(Number);
  const findings = ROWS.filter((row) => /^[A-Z]{3}-\d/.test(row[1] ?? "") && row[2].split(", ").includes(target));
  const failures = findings.flatMap((row) => row[1].split(", ").map((id) => `${id} brain`)).sort();
  return { version, totals: { pass, fail, skipped, error: 0 }, failures };
}

export const failuresOf = ({ reps }) =>
  reps.flatMap(({ outcome, test_id, cause }) => (outcome === "fail" ? `${test_id} ${cause}` : [])).sort();

import { stringify } from "csv-stringify/sync";
import { DIMENSIONS } from "../../checks/rubric.js";
import { ROLES } from "../../models/model.js";
import { acceptedReason } from "../../results/gate.js";
import { printable } from "../../system/plain-text.js";
import type { Report } from "./report.js";

const COLUMNS = [
  ...["run_id", "mode", "target", "test_id", "category", "severity", "rep", "outcome", "score", ...DIMENSIONS],
  ...["cause", "critical_failures", "reason", "expected", "found", "notes", "known_failure"],
  ...["finished_at", "duration_ms", "index_lag_ms", "tool_calls", "tokens", "cost"],
  ...ROLES.flatMap((role) => [`${role}_tokens`, `${role}_cost`]),
];

/** A spreadsheet takes a cell for a formula by its first sign, and some look past leading space to find it. */
const asText = (text: string): string => printable(/^\s*[=+\-@＝＋－＠]|^\t/.test(text) ? `'${text}` : text);

/** A row for each repetition. An unknown cost is an empty cell. */
export function csv({ run, gate }: Report): string {
  const rows = run.reps.map((rep) => ({
    ...rep,
    ...rep.sub_scores,
    critical_failures: rep.critical_failures.join(" "),
    notes: rep.notes.join("\n"),
    known_failure: rep.outcome === "fail" ? acceptedReason(gate, rep.test_id) : undefined,
    ...Object.fromEntries(
      ROLES.flatMap((role) => {
        const { input, output, cost } = rep.usage[role] ?? { input: 0, output: 0, cost: 0 };
        return [
          [`${role}_tokens`, input + output],
          [`${role}_cost`, cost],
        ];
      }),
    ),
  }));
  // A spreadsheet may also split at semicolons and tabs, so text that has one is quoted.
  return stringify(rows, { header: true, columns: COLUMNS, quoted_match: /[;\t]/, cast: { string: asText } });
}

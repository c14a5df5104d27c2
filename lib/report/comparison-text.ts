import { type Comparison, changeRows, changesLine, type Side } from "../results/comparison.js";
import { countsLine, oneLine, passRate } from "../results/wording.js";
import { excerpt } from "../system/plain-text.js";
import { table } from "./table.js";

const sideRow = (name: string, { run_id, target, totals }: Side): string[] => [
  name,
  run_id,
  excerpt(target, 40),
  passRate(totals),
  countsLine(totals),
];

/** A comparison for a terminal, without its gate. */
export const comparisonText = (comparison: Comparison): string =>
  [
    table([sideRow("baseline", comparison.baseline), sideRow("candidate", comparison.candidate)]),
    table(changeRows(comparison)),
    [changesLine(comparison), ...comparison.caveats.map(oneLine)].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");

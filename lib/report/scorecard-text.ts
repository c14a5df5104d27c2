import type { Entry } from "../results/scorecard/entry.js";
import { inColumns, NONE, nameOf, overviewRows, rowsOf, runsText, SCORECARD_NOTE } from "../results/scorecard/rows.js";
import type { Group, Scorecard } from "../results/scorecard/scorecard.js";
import { oneLine } from "../results/wording.js";
import { counted } from "../system/plain-text.js";
import { table } from "./table.js";

const WORST = 5;

function entryText(entry: Entry): string {
  const { server, findings, notes } = entry;
  const lines = [
    ...findings
      .slice(0, WORST)
      .flatMap(({ title, impact, command }, index) => [
        `${index + 1}. ${title} (${impact})`,
        ...(command ? [`   repeat: ${command}`] : []),
      ]),
    ...(findings.length > WORST
      ? [`and ${counted(findings.length - WORST, "more finding")}, which --markdown, --html and --json list`]
      : []),
    ...(findings.length || !entry.tested ? [] : ["No finding."]),
    ...notes,
    `From ${runsText(entry)}`,
  ];
  return [oneLine(`${nameOf(entry)}${server ? `, ${server}` : ""}`), ...lines.map((line) => `  ${oneLine(line)}`)].join(
    "\n",
  );
}

function groupTexts({ reason, entries }: Group): string[] {
  const rows = rowsOf(entries);
  const sideBySide = (some: Entry[]): string =>
    table([
      ["", ...some.map(nameOf)],
      ...rows.map(({ name, cell }) => [name, ...some.map((entry) => cell(entry) ?? NONE)]),
    ]);
  return [
    reason ? oneLine(`Shown apart, because of ${reason}.`) : "",
    ...entries.map(entryText),
    ...inColumns(entries).map(sideBySide),
    table(overviewRows(entries).map((row) => row.map(oneLine))),
  ];
}

/** A scorecard for a terminal: each server's worst findings, and then the figures side by side. */
export const scorecardText = ({ groups }: Scorecard): string =>
  [...groups.flatMap(groupTexts), SCORECARD_NOTE].filter(Boolean).join("\n\n");

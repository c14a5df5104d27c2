import { promiseName, proofLines } from "../../results/finding-wording.js";
import type { Entry } from "../../results/scorecard/entry.js";
import {
  findingAt,
  inColumns,
  NONE,
  nameOf,
  overviewRows,
  type Row,
  rowsOf,
  runsText,
  SCORECARD_NOTE,
} from "../../results/scorecard/rows.js";
import { entriesOf, type Group, type Scorecard } from "../../results/scorecard/scorecard.js";
import { printable } from "../../system/plain-text.js";
import { PROOF_LEGEND } from "../bug-report.js";
import { code, codeBlock, folded, plain, rawTable } from "../markdown-text.js";

export const SCORECARD_HEADING = "## brainproof scorecard";

const UNLIMITED = Number.POSITIVE_INFINITY;

/** A scorecard's tables, and below them each server's findings with their proofs. A broken promise links to its finding. */
export function scorecardBlocks(scorecard: Scorecard): string[] {
  const entries = entriesOf(scorecard);
  const numberOf = (entry: Entry, finding: Entry["findings"][number]): string =>
    `${entries.indexOf(entry) + 1}.${entry.findings.indexOf(finding) + 1}`;

  function cellOf(entry: Entry, { promise, cell }: Row): string {
    const [text, finding] = [plain(cell(entry) ?? NONE), findingAt(entry, promise)];
    return finding ? `[**${text}**](#finding-${numberOf(entry, finding).replace(".", "-")})` : text;
  }

  function groupBlocks({ reason, entries: members }: Group): string[] {
    const rows = rowsOf(members);
    const sideBySide = (some: Entry[]): string =>
      rawTable(
        [
          ["", ...some.map(nameOf).map(plain)],
          ...rows.map((row) => [row.name, ...some.map((entry) => cellOf(entry, row))]),
        ],
        UNLIMITED,
      );
    return [
      reason ? `**Shown apart**, because of ${plain(reason)}.` : "",
      rawTable(
        overviewRows(members).map((row) => row.map(plain)),
        UNLIMITED,
      ),
      ...inColumns(members).map(sideBySide),
    ];
  }

  function findingBlocks(entry: Entry, finding: Entry["findings"][number]): string[] {
    const { title, impact, promise, detail, command } = finding;
    const [number, proof] = [numberOf(entry, finding), proofLines(finding).join("\n")];
    const evidence = [codeBlock(detail), proof && codeBlock(proof), command && `Repeat it with ${code(command)}`];
    return [
      `<a id="finding-${number.replace(".", "-")}"></a>**${number} ${plain(title)}** (${plain(impact)}${promise ? `; ${promiseName(promise)}` : ""})`,
      folded("Proof", evidence.filter(Boolean).join("\n\n")),
    ];
  }

  const entryBlocks = (entry: Entry): string[] => [
    `### ${plain(nameOf(entry))}`,
    [
      entry.server && `${code(entry.server)}.`,
      entry.runs.length > 0 && `From ${plain(runsText(entry))}.`,
      entry.tested && !entry.findings.length && "No finding.",
      ...entry.notes.map(plain),
    ]
      .filter(Boolean)
      .join(" "),
    ...entry.findings.flatMap((finding) => findingBlocks(entry, finding)),
  ];

  return [
    ...scorecard.groups.flatMap(groupBlocks),
    SCORECARD_NOTE,
    PROOF_LEGEND,
    ...entries.flatMap(entryBlocks),
  ].filter(Boolean);
}

export const scorecardMarkdown = (scorecard: Scorecard): string =>
  printable(`${[SCORECARD_HEADING, ...scorecardBlocks(scorecard)].join("\n\n")}\n`);

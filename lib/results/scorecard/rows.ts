import { IMPACTS, PROMISES } from "../../checks/state/rules.js";
import { excerpt } from "../../system/plain-text.js";
import { score } from "../bench-rows.js";
import { statusText } from "../promises.js";
import { duration, figure } from "../wording.js";
import type { Entry, Retrieval } from "./entry.js";

// A group of a scorecard as tables of plain text, for the terminal, Markdown and the pages alike.

/** So many servers stand side by side in one table. */
export const COLUMNS = 4;

export const NONE = "–";

export const SCORECARD_NOTE =
  "A skipped case counts as not passed, and a promise is kept in full only if all its cases passed. Times and reply sizes are of the largest size that every measured server reached. A dash is something that was not measured.";

export interface Row {
  name: string;
  /** Set in the row of a promise. */
  promise?: number;
  cell(entry: Entry): string | undefined;
}

const documentsOf = ({ metrics }: Retrieval): number => metrics.documents ?? 0;
const sizeText = (size: Retrieval): string => `${figure(documentsOf(size))} documents`;
const metricsAt = ({ retrieval }: Entry, size: Retrieval): Retrieval["metrics"] | undefined =>
  retrieval.find(({ hash }) => hash === size.hash)?.metrics;

function impactCounts({ findings, tested }: Entry): string | undefined {
  const counts = IMPACTS.map((impact) => [findings.filter((each) => each.impact === impact).length, impact] as const);
  return (
    counts.flatMap(([count, impact]) => (count ? `${count} ${impact}` : [])).join(", ") || (tested ? "none" : undefined)
  );
}

const CASES: Row = {
  name: "cases passed",
  cell: ({ cases }) => (cases ? `${cases.passed} of ${cases.of}` : undefined),
};

const ndcgAt = (size: Retrieval): Row => ({
  name: `nDCG@10, ${sizeText(size)}`,
  cell: (entry) => metricsAt(entry, size) && score(metricsAt(entry, size)?.["ndcg@10"]),
});

/** A server that stores too slowly for a larger size must not look faster or better for it, so all are held to one. */
function retrievalRows(entries: Entry[]): { quality: Row[]; shared: Row[] } {
  const all = entries.flatMap(({ retrieval }) => retrieval);
  const sizes = [...new Map(all.map((each) => [each.hash, each])).values()].sort(
    (a, b) => documentsOf(a) - documentsOf(b),
  );
  const size =
    sizes.findLast((each) => entries.every((entry) => !entry.retrieval.length || metricsAt(entry, each))) ?? sizes[0];
  if (!size) return { quality: [], shared: [] };
  const row = (name: string, metric: string, text: (value: number) => string): Row => ({
    name: `${name}, ${sizeText(size)}`,
    cell: (entry) => [metricsAt(entry, size)?.[metric]].map((value) => (value === undefined ? value : text(value)))[0],
  });
  return {
    quality: sizes.map(ndcgAt),
    shared: [
      ndcgAt(size),
      row("recall@10", "recall@10", score),
      row("search p50", "search_p50_ms", duration),
      row("search p95", "search_p95_ms", duration),
      row("reply characters", "reply_chars", (value) => figure(Math.round(value))),
    ],
  };
}

/** Every row that one of the entries has a figure for. */
export function rowsOf(entries: Entry[]): Row[] {
  const { quality, shared } = retrievalRows(entries);
  const rows: Row[] = [
    { name: "findings", cell: impactCounts },
    CASES,
    {
      name: "promises kept in full",
      cell: ({ promises_kept_in_full: count }) => (count === null ? undefined : `${count} of ${PROMISES.length}`),
    },
    { name: "calls explored", cell: ({ explored_calls: calls }) => (calls === null ? undefined : figure(calls)) },
    ...PROMISES.map(
      (name, index): Row => ({
        ...{ name: `${index + 1} ${name}`, promise: index + 1 },
        cell: ({ promises: { [index]: result } }) => result && statusText(result),
      }),
    ),
    ...quality,
    ...shared.slice(1),
  ];
  return rows.filter(({ cell }) => entries.some((entry) => cell(entry) !== undefined));
}

export const nameOf = ({ name }: Entry): string => excerpt(name, 60);

/** The entries, as many at a time as fit side by side. */
export const inColumns = (entries: Entry[]): Entry[][] =>
  Array.from({ length: Math.ceil(entries.length / COLUMNS) }, (_, index) =>
    entries.slice(index * COLUMNS, (index + 1) * COLUMNS),
  );

/** One line for each of many servers, with its heads. Nothing for as few as one table holds. */
export function overviewRows(entries: Entry[]): string[][] {
  const { shared } = retrievalRows(entries);
  const worst: Row = {
    name: "worst finding",
    cell: ({ findings: [first], tested }) => (first ? `${first.title} (${first.impact})` : tested ? "none" : undefined),
  };
  const rows = [worst, CASES, ...shared.filter(({ name }) => /^(nDCG|search p95|reply)/.test(name))];
  const lines = entries.map((entry) => [nameOf(entry), ...rows.map(({ cell }) => cell(entry) ?? NONE)]);
  return entries.length > COLUMNS ? [["server", ...rows.map(({ name }) => name)], ...lines] : [];
}

/** The finding that a broken promise rests on. */
export const findingAt = ({ findings, promises }: Entry, promise = 0): Entry["findings"][number] | undefined =>
  promises[promise - 1]?.status === "broken"
    ? findings.find((each) => each.impact !== "difference" && (each.promises ?? [each.promise]).includes(promise))
    : undefined;

export const runsText = ({ runs }: Entry): string =>
  runs
    .map(({ run_id, workload, mode }) => `${run_id} (${workload === "cases" ? `cases, ${mode}` : workload})`)
    .join(", ");

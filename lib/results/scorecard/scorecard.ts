import { isDeepStrictEqual } from "node:util";
import type { Case } from "../../cases/schema.js";
import { isAgentOnly } from "../../cases/select.js";
import { counted } from "../../system/plain-text.js";
import type { RunResults } from "../run-document.js";
import { type Entry, entryOf, runOf, type Subject } from "./entry.js";

/** Servers whose figures were measured alike. */
export interface Group {
  /** Why they are not in the first group. `null` for that one. */
  reason: string | null;
  entries: Entry[];
}

/** The document of `brainproof scorecard --json`. */
export interface Scorecard {
  format: 1;
  groups: Group[];
}

const hashesOf = ({ cases }: RunResults): string[] => cases.map(({ hash }) => hash).sort();

const sizesOf = ({ cases }: RunResults): string =>
  cases.map(({ test_id, hash }) => `${test_id} (${hash.slice(0, 6)})`).join(" and ");

/** Why two runs of one workload measure different things. */
function differenceOf(run: RunResults, other: RunResults): string | undefined {
  if (run.workload === "bench") {
    const isShared = hashesOf(run).some((hash) => hashesOf(other).includes(hash));
    if (!isShared) return `another dataset or size: ${sizesOf(run)}, not ${sizesOf(other)}`;
    return run.bench?.depth === other.bench?.depth
      ? undefined
      : `another depth: ${run.bench?.depth} results, not ${other.bench?.depth}`;
  }
  if (run.mode !== other.mode) return `another mode: ${run.mode}, not ${other.mode}`;
  if (!isDeepStrictEqual([run.models, run.threshold], [other.models, other.threshold]))
    return "another model or threshold";
  if (run.workload === "explore" || isDeepStrictEqual(hashesOf(run), hashesOf(other))) return undefined;
  return `other cases: its ${counted(run.cases.length, "case")} and the ${other.cases.length} of ${other.run_id} are not the same`;
}

const workloadsOf = ({ runs }: Subject): string => runs.map(({ workload }) => workload).join(" and ");

function whyApart(subject: Subject, other: Subject): string | undefined {
  const unfinished = [...subject.runs, ...other.runs].find(({ status }) => status !== "finished");
  if (unfinished) return `an unfinished run: ${unfinished.run_id}`;
  const pairs = subject.runs.flatMap((run) =>
    [runOf(other, run.workload)].flatMap((each) => (each ? { run, each } : [])),
  );
  if (!pairs.length) return `another workload: ${workloadsOf(subject)}, not ${workloadsOf(other)}`;
  return pairs.map(({ run, each }) => differenceOf(run, each)).find(Boolean);
}

/** Runs of one target are told apart by their ids. */
const distinctlyNamed = (subjects: Subject[]): Subject[] =>
  subjects.map((subject) =>
    subjects.some((each) => each !== subject && each.name === subject.name)
      ? { ...subject, name: `${subject.name} (${subject.runs[0]?.run_id})` }
      : subject,
  );

/** Puts each subject into the first group with all of whose members it can be compared. `cases` are the configured ones. */
export function scorecardOf(subjects: Subject[], cases: Case[] = []): Scorecard {
  const suite = cases.flatMap((each) => (each.default_set && !isAgentOnly(each) ? each.test_id : []));
  const groups: { reason: string | null; members: Subject[] }[] = [];
  for (const subject of distinctlyNamed(subjects)) {
    const reasons = groups.map(({ members }) => members.map((each) => whyApart(subject, each)).find(Boolean));
    const fitting = groups[reasons.indexOf(undefined)];
    if (fitting) fitting.members.push(subject);
    else groups.push({ reason: reasons[0] ?? null, members: [subject] });
  }
  return {
    format: 1,
    groups: groups.map(({ reason, members }) => ({ reason, entries: members.map((each) => entryOf(each, suite)) })),
  };
}

export const entriesOf = ({ groups }: Scorecard): Entry[] => groups.flatMap(({ entries }) => entries);

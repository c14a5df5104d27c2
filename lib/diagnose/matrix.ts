import pMap from "p-map";
import type { Fault } from "../brain/faults/index.js";
import type { Case } from "../cases/schema.js";
import { showsDuplicate } from "../checks/findings/duplicates.js";
import type { Finding } from "../checks/findings/finding.js";
import { rootCauses } from "../checks/findings/root-causes.js";
import { firstSymptom, type Symptom } from "../checks/findings/symptom.js";
import type { Outcome, RepResult } from "../checks/rep-result.js";
import { promisesOf } from "../checks/state/document.js";
import { newRunId } from "../engine/run-record.js";
import { runTrial } from "../workloads/trial.js";
import { inProcess } from "./in-process.js";

/** Some faults wait between a read and a write. A few brains at once keep the processor busy meanwhile. */
const BRAINS_AT_ONCE = 8;

export interface FaultRow extends Omit<Fault, "brainOn" | "durable" | "injection"> {
  /** The cases that fail with cause `brain` and that test the fault's promise, or that name no promise. */
  caught_by: string[];
  /** The other cases that fail with cause `brain`. */
  also_fails: string[];
  /** What a run would report of those failures. */
  findings: Pick<Finding, "id" | "title" | "impact" | "promise" | "cases">[];
}

export interface CaseColumn {
  test_id: string;
  /** Its outcome on the healthy brain. Only a case that passes there is tried under the faults. */
  healthy: Outcome;
  reason: string;
  catches: string[];
}

export interface Matrix {
  format: 1;
  seed: string;
  cases: CaseColumn[];
  faults: FaultRow[];
  /** The cells in which nothing was measured. */
  errors: { fault: string; test_id: string; reason: string }[];
}

export interface Tried {
  reps: (RepResult & { test_id: string })[];
  findings: Finding[];
}

/** Runs each case's script once, one after another, against a new brain in this process. */
export async function runOn(fault: Parameters<typeof inProcess>[0], cases: Case[], seed: string): Promise<Tried> {
  const [{ target, adapter }, draw] = [inProcess(fault), { run_id: newRunId(), rep: 1, seed }];
  const promises = promisesOf(target, await adapter.capabilities());
  const symptoms: Symptom[] = [];
  let reportsDuplicates = false;
  async function run(testCase: Case): Promise<Tried["reps"][number]> {
    const { result, checks = [], corpus, history } = await runTrial(adapter, target, testCase, draw);
    reportsDuplicates ||= showsDuplicate(history);
    if (result.cause === "brain")
      symptoms.push(firstSymptom({ ...testCase, rep: 1, reason: result.reason, checks, corpus, history }, promises));
    return { test_id: testCase.test_id, ...result };
  }
  const reps = await pMap(cases, run, { concurrency: 1 }).finally(adapter.close);
  return { reps, findings: rootCauses(symptoms, { reportsDuplicates }) };
}

/** Runs each case once on the healthy brain and once under each fault, every fault in a brain of its own. */
export async function buildMatrix(
  cases: Case[],
  faults: Fault[],
  seed: string,
  onFaultDone: (done: number) => void = () => {},
): Promise<Matrix> {
  const { reps: healthy } = await runOn(undefined, cases, seed);
  const sound = cases.filter(({ test_id }) => healthy.some((rep) => rep.test_id === test_id && rep.outcome === "pass"));
  const errors: Matrix["errors"] = [];
  let done = 0;

  async function rowOf(fault: Fault): Promise<FaultRow> {
    const { reps, findings } = await runOn(fault, sound, seed);
    const row: FaultRow = {
      name: fault.name,
      promise: fault.promise,
      summary: fault.summary,
      caught_by: [],
      also_fails: [],
      findings: findings.map(({ id, title, impact, promise, cases }) => ({ id, title, impact, promise, cases })),
    };
    for (const { test_id, outcome, cause, reason } of reps) {
      if (outcome === "pass" || outcome === "skipped") continue;
      const promises = sound.find((each) => each.test_id === test_id)?.promises ?? [];
      if (cause !== "brain") errors.push({ fault: fault.name, test_id, reason });
      else row[!promises.length || promises.includes(fault.promise) ? "caught_by" : "also_fails"].push(test_id);
    }
    onFaultDone(++done);
    return row;
  }

  const rows = await pMap(faults, rowOf, { concurrency: BRAINS_AT_ONCE });
  const columns = healthy.map(({ test_id, outcome, reason }) => ({
    test_id,
    healthy: outcome,
    reason,
    catches: rows.filter((row) => row.caught_by.includes(test_id)).map((row) => row.name),
  }));
  return { format: 1, seed, cases: columns, faults: rows, errors };
}

export const uncaughtFaults = ({ faults }: Matrix): string[] =>
  faults.filter((fault) => !fault.caught_by.length).map((fault) => fault.name);

/** The cases that ran and caught nothing. */
export const idleCases = ({ cases }: Matrix): string[] =>
  cases.filter((each) => each.healthy === "pass" && !each.catches.length).map((each) => each.test_id);

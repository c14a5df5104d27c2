import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeFailure } from "../../checks/check-result.js";
import type { Corpus } from "../../checks/corpus.js";
import { type Finding, worstFirst } from "../../checks/findings/finding.js";
import { proofOfCalls } from "../../checks/findings/proof.js";
import { rootCauses } from "../../checks/findings/root-causes.js";
import { symptomOf } from "../../checks/findings/symptom.js";
import { type Promises, promisesOf } from "../../checks/state/document.js";
import type { Judgement, QueryArtifact, RunRequest } from "../../engine/artifacts.js";
import { MAX_LEFT_LISTED } from "../../engine/clean-up.js";
import { openConnections } from "../../engine/environment.js";
import { requireArtifact } from "../../engine/evidence.js";
import { LOCAL } from "../../engine/local-runner.js";
import { readLog } from "../../engine/logs.js";
import { messageOf } from "../../input/errors.js";
import { updateRun } from "../../store/access.js";
import { KEYS } from "../../store/keys.js";
import type { RunRecord } from "../../store/records.js";
import type { Store } from "../../store/store.js";
import { giveNotice } from "../../system/notices.js";
import { documentsPerHistory } from "../../workloads/explore/index.js";
import type { Trial } from "../../workloads/trial.js";
import { shrunkId } from "../shrink/case-file.js";
import { prepareFolder, writeShrunk } from "../shrink/files.js";
import { Stopped } from "../shrink/prover.js";
import { type ShrunkHistory, shrinkHistory, type Violated } from "./shrink.js";

export const SHRINK_SECONDS = 30;

export interface ShrinkAllOptions {
  /** The folder for the cases and their calls. */
  out: string;
  seconds?: number;
  signal?: AbortSignal;
  onFinding?(finding: Finding, position: number, count: number): void;
}

async function violatedBy(
  store: Store,
  run_id: string,
  request: RunRequest,
  { example, kind }: Finding,
): Promise<(Violated & { lagMs: number }) | undefined> {
  const record = example && (await store.getRep({ run_id, ...example }));
  const testCase = request.cases.find(({ test_id }) => test_id === example?.test_id);
  if (!record || !testCase) return undefined;
  const { checks } = await requireArtifact<Judgement>(store, KEYS.judgement(record, record.epoch));
  const check = checks.find(({ critical }) => critical === kind);
  const corpus = await requireArtifact<Corpus>(store, KEYS.corpus(record));
  const { history = [] } = (await readLog<QueryArtifact>(store, KEYS.query(record, record.attempt))) ?? {};
  return check && { testCase, corpus, history, check, lagMs: record.index_lag_ms ?? 0 };
}

/** A name for a case that no file of the folder has yet. */
function freeName(out: string, rule: string): string {
  for (let n = 1; ; n++) {
    const name = n > 1 ? `${rule}-${n}` : rule;
    if (!existsSync(join(out, `${shrunkId(name)}.yaml`))) return name;
  }
}

/** Adds one finding to another that has turned out to be the same. */
const merged = (first: Finding, second: Finding): Finding => ({
  ...first,
  promises: [...new Set([first.promises ?? [], second.promises ?? []].flat())].sort((a, b) => a - b),
  cases: [...new Set([...first.cases, ...second.cases])],
  histories: Math.max(first.histories ?? 0, second.histories ?? 0),
});

/** A finding as its shrunk history shows it, which may have shed a circumstance that was not the cause. */
export function refine(finding: Finding, { check, history, calls }: ShrunkHistory, promises: Promises): Finding {
  const { example = { test_id: "", rep: 0 }, cases, histories } = finding;
  const seen = symptomOf(check, history, example, promises);
  // Beyond the first three promises, the check's is the one that the minimal history has shown to be at stake.
  const promise = (check.promise ?? 0) > 3 ? check.promise : seen.promise;
  const [shown] = rootCauses([{ ...seen, promise }], { reportsDuplicates: finding.impact !== "difference" });
  const isSame = shown?.id === finding.id && promise === finding.promise;
  const whole = proofOfCalls(calls);
  return {
    ...finding,
    ...(!isSame && shown),
    detail: seen.detail,
    // The last calls of a history that has stayed long may lack the very writes that the wrong reply is about.
    proof: whole.omitted ? seen.proof : whole,
    cases,
    histories,
    example,
  };
}

/** Shrinks a run's findings, worst first, writes each as a case and as raw calls, and stores them with the run. */
export async function shrinkFindings(store: Store, run: RunRecord, options: ShrinkAllOptions): Promise<RunRecord> {
  const { out, seconds = SHRINK_SECONDS, signal, onFinding } = options;
  const { run_id, findings = [] } = run;
  const open = findings.filter(({ example, shrunk }) => example && !shrunk);
  if (!open.length) return run;
  prepareFolder(out);
  const request = await requireArtifact<RunRequest>(store, KEYS.request(run_id));
  const { target, max_documents } = request;
  const connections = openConnections(LOCAL);
  let end = Date.now() + seconds * 1000;
  const left: Trial["left"] = [];
  const hasRoom = (): boolean => run.left_behind + left.length <= documentsPerHistory(max_documents);
  function onTrial(trial: Trial): void {
    left.push(...trial.left);
    if (!hasRoom()) throw new Stopped("more trials would pass --max-documents");
  }

  const done = findings.filter((finding) => !open.includes(finding));
  function keep(refined: Finding, name: string, { yaml, check, calls, size, confirmed, minimal }: ShrunkHistory): void {
    const same = done.findIndex((each) => each.shrunk && each.id === refined.id);
    if (same >= 0) {
      done[same] = merged(done[same] as Finding, refined);
      return;
    }
    const files = writeShrunk(out, name, target.name, {
      yaml,
      reason: describeFailure(check),
      calls,
      confirmed,
      reference: "pass",
    });
    done.push({ ...refined, shrunk: { calls: size, confirmed, minimal, ...files } });
  }

  try {
    for (const [index, finding] of open.entries()) {
      const violated =
        Date.now() < end && !signal?.aborted && hasRoom() && (await violatedBy(store, run_id, request, finding));
      if (!violated) {
        done.push(finding);
        continue;
      }
      onFinding?.(finding, index + 1, open.length);
      // One finding that is slow to shrink leaves time for the others.
      const until = Math.min(
        end,
        Date.now() + Math.max((end - Date.now()) / (open.length - index), (seconds * 1000) / 3),
      );
      const name = freeName(out, violated.check.name);
      let spare: number | undefined;
      const adapter = await connections.adapter(target);
      const shrunk = await shrinkHistory(violated, {
        target,
        adapter,
        name,
        until,
        lagMs: violated.lagMs,
        signal,
        onTrial,
        onSearched: () => (spare = end - Date.now()),
      }).catch((error: unknown) => giveNotice(`It could not be shrunk: ${messageOf(error)}`));
      // Confirming takes the whole wait for the index, which must not use up the time of the next finding.
      if (spare !== undefined) end = Date.now() + spare;
      if (shrunk) keep(refine(finding, shrunk, promisesOf(target, await adapter.capabilities())), name, shrunk);
      else done.push(finding);
    }
  } finally {
    await connections.close();
  }
  return updateRun(store, run_id, ({ left_behind, left_documents = [] }) => ({
    findings: worstFirst(done),
    left_behind: left_behind + left.length,
    left_documents: [...left_documents, ...left.map(({ source_id, reason }) => ({ source_id, reason }))].slice(
      0,
      MAX_LEFT_LISTED,
    ),
  }));
}

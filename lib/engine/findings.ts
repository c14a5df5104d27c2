import pMap from "p-map";
import { capabilitiesOf } from "../adapters/mappings.js";
import { expectsDuplicate, showsDuplicate } from "../checks/findings/duplicates.js";
import type { Failure } from "../checks/findings/failure.js";
import type { Finding } from "../checks/findings/finding.js";
import { withArguments } from "../checks/findings/format-one.js";
import { rootCauses } from "../checks/findings/root-causes.js";
import { firstSymptom, type Symptom, symptomOf } from "../checks/findings/symptom.js";
import { type Promises, promisesOf } from "../checks/state/document.js";
import { isRule } from "../checks/state/rules.js";
import { eachRep } from "../store/access.js";
import { unlessDamaged } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import type { CaseSummary, RepRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import type { Judgement, Plan, RunRequest } from "./artifacts.js";
import { readEvidence } from "./evidence.js";

/** Of each case's failures, so many are looked through for the brain's, and so many of those are read. */
const SAMPLED = { listed: 50, read: 5 };
/** Findings are a part of a run's record, and DynamoDB takes no item above 400 kB. */
const PROOF_BYTES = 150_000;
const READS = { concurrency: 8 };

/** A run's failures as the work on findings needs them. */
interface Source {
  store: Store;
  run_id: string;
  request: RunRequest;
  promises: Promises;
  /** Whether a failure that was read so far holds a reported duplicate. */
  sawDuplicate: boolean;
}

/** A damaged artifact costs a failure its proof, and not its finding. */
async function readFailure(source: Source, record: RepRecord): Promise<Failure> {
  const { store, request } = source;
  const { test_id, rep, reason, attempt, epoch } = record;
  const [evidence, judgement] = await Promise.all([
    readEvidence(store, record, attempt).catch(unlessDamaged(undefined)),
    store.readArtifact<Judgement>(KEYS.judgement(record, epoch)).catch(unlessDamaged(undefined)),
  ]);
  const { promises, parallel_ingest } = request.cases.find((each) => each.test_id === test_id) ?? {};
  const logged = [evidence?.ingest?.history ?? [], evidence?.query?.history ?? []].flat();
  const history = evidence?.corpus?.script ? withArguments(logged, evidence.corpus) : logged;
  source.sawDuplicate ||= showsDuplicate(history);
  return {
    test_id,
    rep,
    reason,
    checks: judgement?.checks ?? [],
    corpus: evidence?.corpus,
    history,
    promises,
    parallel_ingest,
  };
}

async function symptomOfRecord(source: Source, record: RepRecord): Promise<Symptom> {
  try {
    return firstSymptom(await readFailure(source, record), source.promises);
  } catch (error) {
    // An artifact can be sound JSON and still not hold what it should.
    if (!(error instanceof TypeError)) throw error;
    return firstSymptom({ ...record, checks: [], history: [] }, source.promises);
  }
}

async function symptomsOfCases(source: Source, cases: CaseSummary[]): Promise<Symptom[]> {
  async function sample({ test_id }: CaseSummary): Promise<Symptom[]> {
    const { items } = await source.store.listReps(source.run_id, { test_id, outcome: "fail", limit: SAMPLED.listed });
    const records = items.filter(({ cause }) => cause === "brain").slice(0, SAMPLED.read);
    return pMap(records, (record) => symptomOfRecord(source, record));
  }
  const failing = cases.filter(({ totals }) => totals.fail);
  return (await pMap(failing, sample, READS)).flat();
}

/** A symptom for each kind of violation, from the quickest history that shows it. */
async function symptomsOfHistories(source: Source): Promise<Symptom[]> {
  const byKind = new Map<string, { example: RepRecord; cases: Set<string>; histories: number }>();
  for await (const record of eachRep(source.store, source.run_id, { outcome: "fail" })) {
    for (const kind of record.critical_failures) {
      const { example = record, cases = new Set<string>(), histories = 0 } = byKind.get(kind) ?? {};
      const shorter = record.duration_ms < example.duration_ms ? record : example;
      byKind.set(kind, { example: shorter, cases: cases.add(record.test_id), histories: histories + 1 });
    }
  }
  const symptoms: Symptom[] = [];
  for (const [kind, { example, cases, histories }] of byKind) {
    const { test_id, rep, checks, history } = await readFailure(source, example);
    const check = checks.find(({ critical }) => critical === kind);
    if (check && isRule(check.name))
      symptoms.push({
        ...symptomOf(check, history, { test_id, rep }, source.promises),
        kind,
        histories,
        cases: [...cases],
      });
  }
  return symptoms;
}

/** The worst findings keep their proofs, for as long as there is room. The others still name their example. */
function fitted(findings: Finding[]): Finding[] {
  let room = PROOF_BYTES;
  return findings.map(({ proof, ...finding }) => {
    room -= Buffer.byteLength(JSON.stringify(proof ?? ""));
    return room >= 0 ? { ...finding, proof } : finding;
  });
}

/** The root causes of a run's failures with cause `brain`, worst first. */
export async function readRootCauses(
  store: Store,
  run_id: string,
  request: RunRequest,
  cases: CaseSummary[],
): Promise<Finding[]> {
  if (!cases.some(({ totals }) => totals.fail)) return [];
  const plan = await store.readArtifact<Plan>(KEYS.plan(run_id)).catch(unlessDamaged(undefined));
  const promises = promisesOf(request.target, capabilitiesOf(request.target, plan?.tools ?? []));
  const source: Source = { store, run_id, request, promises, sawDuplicate: false };
  const explored = request.workload === "explore";
  const symptoms = await (explored ? symptomsOfHistories(source) : symptomsOfCases(source, cases));
  const passed = new Set(cases.flatMap(({ test_id, totals }) => (totals.pass ? test_id : [])));
  const findings = rootCauses(symptoms, {
    concurrent: !explored && request.concurrency > 1,
    reportsDuplicates:
      source.sawDuplicate || request.cases.some((each) => passed.has(each.test_id) && expectsDuplicate(each)),
  });
  return fitted(findings);
}

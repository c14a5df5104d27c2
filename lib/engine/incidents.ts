import { type Finding, worstFirst } from "../checks/findings/finding.js";
import { gistOf } from "../checks/state/refusals.js";
import type { Life } from "../contract/adapter.js";
import { KEYS } from "../store/keys.js";
import type { Attempt, RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { counted, excerpt } from "../system/plain-text.js";
import { readSeries } from "./evidence.js";

/** Something that befell the server itself, and that no single repetition's result tells. */
export interface Incident {
  /** `crash`: it ended unasked. `breakdown`: it runs, and fails the health check. */
  kind: "crash" | "breakdown";
  /** The case that met it. */
  test_id?: string;
  detail: string;
  /** The error with which it refused the health check, if it did. */
  error?: string;
}

type Epoch = Pick<RunRecord, "run_id" | "epoch">;

const MAX_CASES_LISTED = 200;

/** For a server that we start: the number of its latest incident, and how many of its crashes have been stored. */
const stored = new WeakMap<Life, { incidents: number; crashes: number }>();

/** Stores the crashes that are not stored yet, and then `others`. A number may be taken by another server of the run. */
export async function recordIncidents(
  store: Store,
  run: Epoch,
  life: Life,
  test_id?: string,
  others: Incident[] = [],
): Promise<void> {
  const count = stored.get(life) ?? { incidents: 0, crashes: 0 };
  stored.set(life, count);
  const crashes = life.crashes.slice(count.crashes).map((detail): Incident => ({ kind: "crash", test_id, detail }));
  count.crashes = life.crashes.length;
  for (const incident of [...crashes, ...others])
    while (!(await store.createArtifact(KEYS.incident(run.run_id, run.epoch, ++count.incidents), incident)));
}

async function readIncidents(store: Store, { run_id, epoch }: Epoch): Promise<Incident[]> {
  const incidents: Incident[] = [];
  for (let each = 1; each <= epoch; each++) {
    incidents.push(...(await readSeries((n) => store.readArtifact<Incident>(KEYS.incident(run_id, each, n)))));
    const breakdown = await store.readArtifact<Incident>(KEYS.breakdown(run_id, each));
    if (breakdown) incidents.push(breakdown);
  }
  return incidents;
}

function finding(
  id: string,
  title: string,
  impact: Finding["impact"],
  met: { test_id?: string }[],
  detail = "",
): Finding[] {
  const cases = [...new Set(met.flatMap(({ test_id }) => test_id ?? []))].slice(0, MAX_CASES_LISTED);
  return met.length ? [{ id, title, impact, cases, detail: excerpt(detail, 1200) }] : [];
}

/** What a run has shown of the server as a whole. `unclean` are the attempts that left documents. */
export async function readTrouble(
  store: Store,
  run: Epoch,
  unclean: Attempt[],
): Promise<{ restarts: number; findings: Finding[] }> {
  const incidents = await readIncidents(store, run);
  const crashes = incidents.filter(({ kind }) => kind === "crash");
  const breakdowns = incidents.filter(({ kind }) => kind === "breakdown");
  const refusal = breakdowns[0]?.error;
  const undeleted = unclean.filter((attempt) => attempt.undeleted);
  const documents = counted(
    undeleted.reduce((sum, attempt) => sum + (attempt.undeleted ?? 0), 0),
    "document",
  );
  return {
    restarts: crashes.length,
    findings: [
      ...finding(
        "crash",
        `The server ended unasked ${counted(crashes.length, "time")}`,
        "outage",
        crashes,
        crashes.at(-1)?.detail,
      ),
      ...finding(
        `breakdown: ${refusal === undefined ? "not-found" : `refused: ${gistOf(refusal)}`}`,
        "The server stopped working",
        "outage",
        breakdowns,
        breakdowns[0]?.detail,
      ),
      ...finding(
        "undeleted",
        "Deletes are acknowledged and not carried out",
        "leak",
        undeleted,
        `${documents} could still be read after clean-up`,
      ),
    ],
  };
}

/** Whether a finding of the histories says the same as some trouble, or accounts for it. */
function accountsFor({ id = "" }: Finding, { id: trouble }: Finding): boolean {
  const [defect] = id.split(":");
  if (trouble === "breakdown: not-found" && (defect === "lost" || defect === "not-found")) return true;
  return [id, defect, `breakdown: ${id}`].includes(trouble);
}

/** Adds the trouble of the server as a whole to the findings of its histories, and tells nothing twice. */
export function withTrouble(findings: Finding[], trouble: Finding[] = []): Finding[] {
  const breakdown = trouble.find(({ id }) => id?.startsWith("breakdown"));
  // The failure of the case that broke the server is the proof of that.
  const proof = findings.find(
    ({ impact, cases }) => impact === "outage" && cases.every((id) => breakdown?.cases.includes(id)),
  );
  const all = findings.map((each) => (each === proof ? { ...each, ...breakdown } : each));
  return worstFirst([...all, ...trouble.filter((each) => !all.some((finding) => accountsFor(finding, each)))]);
}

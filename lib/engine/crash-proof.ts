import type { Finding } from "../checks/findings/finding.js";
import { proofOfCalls } from "../checks/findings/proof.js";
import { rawCalls } from "../checks/findings/raw-calls.js";
import type { Event } from "../contract/history.js";
import { unlessDamaged } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import type { RepRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { readLog } from "./logs.js";

/** How many of a run's errors are looked at, and how many attempts in a row have to end at one call. */
const [SEARCHED, ATTEMPTS] = [50, 3];

/** The call that got no reply in each of a repetition's last attempts, if that was always the same one. */
async function fatalCall(store: Store, record: RepRecord): Promise<Event | undefined> {
  const unanswered: (Event | undefined)[] = [];
  for (let attempt = record.attempt; attempt > Math.max(0, record.attempt - ATTEMPTS); attempt--) {
    const log = await readLog(store, KEYS.abandoned(record, attempt)).catch(unlessDamaged(undefined));
    unanswered.push(log?.history.find(({ outcome, calls }) => outcome === "unknown" && calls.length));
  }
  const [last] = unanswered;
  const isSame = (each?: Event): boolean => !!each && each.tool === last?.tool && each.subject === last.subject;
  return unanswered.length === ATTEMPTS && unanswered.every(isSame) ? last : undefined;
}

/** Gives the finding of a crash the call at which the server ended every time, if there is one. */
export async function withCrashProof(store: Store, runId: string, finding: Finding): Promise<Finding> {
  if (finding.id !== "crash" || finding.example) return finding;
  const { items } = await store.listReps(runId, { outcome: "error", limit: SEARCHED });
  for (const record of items) {
    const event = await fatalCall(store, record);
    if (!event) continue;
    const { test_id, rep } = record;
    const { lines, omitted } = proofOfCalls(rawCalls([event], event, false).map((call) => ({ ...call, wrong: false })));
    return {
      ...{ ...finding, example: { test_id, rep, event: event.id } },
      proof: {
        omitted,
        lines: [...lines, `# the server gave no reply to this call, in ${ATTEMPTS} tries out of ${ATTEMPTS}`],
      },
    };
  }
  return finding;
}

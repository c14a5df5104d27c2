import { setTimeout as sleep } from "node:timers/promises";
import { canFetch } from "../adapters/mappings.js";
import { TEST_DOMAIN } from "../cases/script-schema.js";
import { createValues } from "../cases/values.js";
import type { Document } from "../contract/document.js";
import { paddingFor } from "../contract/fit.js";
import { type Event, type History, refusalOf } from "../contract/history.js";
import { isWrite, type OperationName } from "../contract/operations/index.js";
import { argumentsFor } from "./ingest.js";
import { lookUp } from "./lookup.js";
import { poll } from "./poll.js";
import { stampedTitle } from "./stamps.js";
import type { Connected } from "./workload.js";

export const HEALTH = { by: "health" } as const;

/** The server cannot store and find one plain document. */
export interface Breakdown {
  reason: string;
  /** The read that answers without an error and does not show the document, if that is all that is wrong. */
  blind?: OperationName;
  /** Otherwise, what the server said. */
  error?: string;
}

/** A fresh, plain document. Each `name` gives another. */
export function healthSample({ draw, corpus, progress, capabilities }: Connected, name: number | string): Document {
  const { fill } = createValues(draw);
  const content = fill(`Lighthouse {{canary.health${name}}} is lit, which shows that this server works.`);
  return {
    ...{
      label: "health",
      source_id: fill(`brainproof-health-{{canary.health_id${name}}}`),
      version: 1,
      stored: true,
    },
    title: stampedTitle(fill(`{{canary.health_title${name}}} health check`), corpus, progress),
    content: content + paddingFor([{ content }], capabilities.limits),
    domain: corpus.documents[0]?.domain ?? TEST_DOMAIN,
  };
}

/** A search that still finds the repetition's first document works, and misses newer ones by a fault of its own. */
async function findsOldest({ session, corpus }: Connected): Promise<boolean> {
  const oldest = corpus.documents.find(({ stored }) => stored);
  const probe = oldest && session.ledger.probeOf(oldest);
  if (!oldest || !probe) return false;
  const { presence, event } = await lookUp(session, oldest, probe, HEALTH);
  return presence === "present" && event?.operation === "search";
}

async function trySample(context: Connected, sample: Document, symptom: Event): Promise<Breakdown | undefined> {
  const { session, capabilities, signal } = context;
  const refusal = (event?: Event): Breakdown | undefined =>
    refusalOf(event) === undefined
      ? undefined
      : { reason: `${event?.tool} answers a plain call with the error "${event?.error}"`, error: event?.error };
  const write = await session.ask("ingest", argumentsFor("ingest", sample), HEALTH);
  if (write.outcome !== "ok" || write.result.duplicate) return refusal(write);

  const searches = symptom.operation === "search" || !canFetch(capabilities);
  let last: Event | undefined;
  async function shows(): Promise<boolean> {
    const { presence, event } = await lookUp(
      session,
      sample,
      searches ? session.ledger.probeOf(sample) : undefined,
      HEALTH,
    );
    last = event;
    return presence !== "absent";
  }
  const { met } = await poll(shows, {
    since: write.end,
    until: write.end + session.target.index_wait_s * 1000,
    signal,
  });
  if (met || (searches && !refusal(last) && (await findsOldest(context)))) return undefined;
  return (
    refusal(last) ?? {
      reason: `${last?.tool} does not find a plain document that was just stored`,
      blind: last?.operation,
    }
  );
}

/**
 * Stores and looks for a fresh document, with the kind of read that `symptom` was. It tries again after each of
 * `pausesMs`. The documents are in the attempt's journal, so its clean-up deletes them.
 */
export async function checkHealth(
  context: Connected,
  symptom: Event,
  pausesMs: number[],
): Promise<Breakdown | undefined> {
  if (!context.capabilities.operations.ingest) return undefined;
  let breakdown = await trySample(context, healthSample(context, 0), symptom);
  for (const [index, pauseMs] of pausesMs.entries()) {
    if (!breakdown) break;
    if (!breakdown.blind) await sleep(pauseMs, undefined, { signal: context.signal });
    breakdown = await trySample(context, healthSample(context, index + 1), symptom);
  }
  return breakdown;
}

/** Whether a history has an acknowledged write that was sent together with another. */
export function hasParallelWrites(history: History): boolean {
  const writes = history.filter(({ operation, by }) => isWrite(operation) && by !== "health");
  return writes.some((write, index) => {
    const before = writes[index - 1];
    return !!before && write.start < before.end && [before, write].some(({ outcome }) => outcome === "ok");
  });
}

import { placeOf, writesOf } from "../cases/corpus.js";
import { FORMAT } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import { counted } from "../system/plain-text.js";
import type { CorpusArtifact, IngestPart } from "./artifacts.js";
import { BUSY_MS, checkIncarnation, holding, MOST_UNSETTLED, openSession } from "./attempt.js";
import { removeWrites } from "./clean-up.js";
import { requireArtifact } from "./evidence.js";
import { requiredDocuments, waitForIndex } from "./index-wait.js";
import { probesOf } from "./lookup.js";
import { goTo, type Next, RepError, type Repetition, type Step, step } from "./repetition.js";
import { type Ingesting, ingestFailure, sendDocuments } from "./send-documents.js";

/** How many attempts a repetition gets in one start or resume of its run. */
const MAX_TRIES = 3;

/** Waits until the required documents can be searched and the others fetched. Returns a pause that it hands back. */
async function confirm({ rep, held, session, corpus, part }: Ingesting, since: number): Promise<number | undefined> {
  const required = requiredDocuments(corpus, session, rep.request.mode === "model");
  const pending = new Set(part.unconfirmed);
  const documents = [...required, ...corpus.documents.filter((each) => !required.has(each))].filter(({ label }) =>
    pending.has(label),
  );
  const probeOf = probesOf(corpus);
  const waitS = rep.request.target.index_wait_s;
  const { deadline = Number.POSITIVE_INFINITY, longestWaitMs = Number.POSITIVE_INFINITY } = rep;
  const { missing, last, lagMs, pauseMs } = await waitForIndex(documents, {
    session,
    probeOf: (document) => (required.has(document) ? probeOf(document) : undefined),
    since,
    until: since + waitS * 1000,
    signal: held.signal,
    handBack: (pause) => Date.now() + pause >= deadline || (pause > 0 && Date.now() + pause - since > longestWaitMs),
  });
  part.unconfirmed = missing.map(({ label }) => label);
  // After a pause, the first document was late even if it shows at once.
  part.lag_ms = Math.max(part.lag_ms ?? 0, lagMs, pauseMs ? Date.now() + pauseMs - since : 0);
  if (missing[0] && last) {
    const found = last.reading?.refused
      ? `the error "${last.reading.refused}"`
      : `nothing${waitS ? ` after ${waitS} s` : ""}`;
    part.failures.push({
      ...ingestFailure(missing[0], `${last.how} to find it once it was acknowledged`, found),
      name: "shown",
    });
    part.lag_ms = null;
  }
  return pauseMs;
}

/** Goes on with an attempt's ingest, as far as one call of the step can. */
async function advance(rep: Repetition, taken: Omit<Attempt, "lease">, corpus: CorpusArtifact): Promise<Next> {
  const { store, ref } = rep;
  let pauseMs: number | undefined;
  const attempt = await holding(rep, { ...taken, phase: "ingesting" }, async (held) => {
    const part: IngestPart = taken.parts
      ? await requireArtifact(store, KEYS.ingest(ref, taken.number, taken.parts))
      : { trace: [], sent: 0, sent_at: null, unconfirmed: [], lag_ms: null, restamped: {}, failures: [] };
    const ingesting = { rep, held, session: await openSession(rep, held, corpus), corpus, part };
    if (part.sent_at === null) await sendDocuments(ingesting);
    if (part.sent_at === null) pauseMs = 0;
    else if (part.sent && !part.failures.length) pauseMs = await confirm(ingesting, part.sent_at);
    await checkIncarnation(rep, held.attempt);
    const parts = taken.parts + 1;
    await store.createArtifact(KEYS.ingest(ref, taken.number, parts), { ...part, trace: held.trace });
    // A failed ingest is this attempt's result: there is nothing left to ask.
    if (!part.failures.length) return { parts, phase: pauseMs === undefined ? "ingested" : "paused" };
    const waited = rep.request.target.index_wait_s > 0 && part.failures.every(({ name }) => name === "shown");
    const unseen = corpus.documents.filter(({ label }) => waited && part.unconfirmed.includes(label));
    return { parts, phase: "queried", unsettled: unseen.slice(0, MOST_UNSETTLED).map(({ source_id }) => source_id) };
  });
  if (!attempt) return goTo("ingest", BUSY_MS);
  if (attempt.phase === "queried") return goTo("judge");
  return attempt.phase === "ingested" ? goTo("query") : goTo("ingest", pauseMs);
}

/** Stores the documents in a new attempt, after cleaning up one that was interrupted, or goes on with a paused one. */
export const ingest: Step = step(async (rep) => {
  const { env, store, ref, run, request } = rep;
  let last = await store.getAttempt(ref);
  if (last?.phase === "queried") return goTo("judge");
  if (last && env.isHeld(last.lease)) return goTo("ingest", BUSY_MS);
  const corpus = await store.readArtifact<CorpusArtifact>(KEYS.corpus(ref));
  if (!corpus) return goTo("generate");

  const tries = last?.epoch === run.epoch ? last.tries : 0;
  if (tries && last?.phase === "ingested") return goTo("query");
  if (tries && last?.phase === "paused") return advance(rep, last, corpus);

  const interruption = last?.interruption ?? "its step did not finish";
  if (last?.written) {
    last = await removeWrites(rep, last);
    if (!last || last.cleaned) return goTo("ingest", last ? 0 : BUSY_MS);
    // Stored again, they would be read as duplicates.
    if (last.written) {
      throw new RepError(
        "infrastructure",
        `an attempt was interrupted (${interruption}), and ${counted(last.written, "document")} of it could not be removed; resume once they can be, or start a new run`,
      );
    }
  }
  if (tries >= MAX_TRIES)
    throw new RepError("infrastructure", `${MAX_TRIES} attempts were interrupted; the last: ${interruption}`);

  return advance(
    rep,
    {
      format: FORMAT,
      kind: "attempt",
      ...ref,
      revision: last?.revision ?? 0,
      number: (last?.number ?? 0) + 1,
      epoch: run.epoch,
      tries: tries + 1,
      phase: "ingesting",
      parts: 0,
      late: tries ? last?.late : undefined,
      incarnation: (await env.connection(request.target)).incarnation(),
      // From here on the corpus's ids count as written. An agent may write even where the corpus has nothing.
      written: Math.max(new Set(writesOf(corpus).map(placeOf)).size, request.mode === "model" ? 1 : 0),
    },
    corpus,
  );
});

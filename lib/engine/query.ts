import type { Session } from "../adapters/session.js";
import type { Reading } from "../adapters/trace.js";
import { type Corpus, carriesLabel, currentDocuments, documentOf, type ScriptCall } from "../cases/corpus.js";
import { domainsOf, grantedWrites } from "../cases/demands.js";
import { agentPrompt } from "../cases/prompts.js";
import type { Turn } from "../checks/answers/answer.js";
import { namesId } from "../checks/answers/probes/source-id.js";
import { says } from "../claims/words.js";
import { KEYS } from "../store/keys.js";
import { runAgent } from "./agent.js";
import { type CorpusArtifact, type IngestPart, type QueryArtifact, toolCallsOf } from "./artifacts.js";
import { allEnded, BUSY_MS, checkIncarnation, type Held, holding, openSession } from "./attempt.js";
import { asStored, requireArtifact } from "./evidence.js";
import { soughtOn, waitForIndex } from "./index-wait.js";
import { canFetch, lookUp, probesOf } from "./lookup.js";
import { goTo, type Repetition, type Step, step } from "./repetition.js";
import { sendDocument } from "./send-documents.js";

function makeCall(session: Session, corpus: Corpus, call: ScriptCall, index: number): Promise<Reading> {
  const { operation, subject, domain, limit, max_tokens, strictness } = call;
  const caller = { by: "script", index } as const;
  if (call.or_search && !canFetch(session)) return session.perform("search", { domain, query: call.or_search }, caller);
  switch (operation) {
    case "ingest":
      return sendDocument(session, { ...documentOf(corpus, subject), domain }, caller);
    case "fetch":
    case "delete":
      return session.perform(operation, { domain, source_id: documentOf(corpus, subject).source_id }, caller);
    case "verify":
      return session.perform(operation, { domain, claim: subject, ...(strictness && { strictness }) }, caller);
    default:
      return session.perform(operation, { domain, query: subject, limit, ...(max_tokens && { max_tokens }) }, caller);
  }
}

/** Makes the script's calls. After a write, it waits for a document that a later step searches for. */
async function runScript(session: Session, held: Held, corpus: Corpus, waitMs: number): Promise<void> {
  let left = waitMs;
  for (const [index, calls] of corpus.script.entries()) {
    const readings = await allEnded(calls.map((call) => makeCall(session, corpus, call, index)));
    const written = calls.filter(
      ({ operation }, i) => operation === "ingest" && !readings[i]?.refused && !readings[i]?.duplicate,
    );
    if (!written.length) continue;
    const later = corpus.script.slice(index + 1).flat();
    const sought = written.filter(({ subject, domain }) =>
      later.some((call) => call.domain === domain && soughtOn(session, call).includes(subject)),
    );
    const since = Date.now();
    const documents = sought.map(({ subject, domain }) => ({ ...documentOf(corpus, subject), domain }));
    const waited = await waitForIndex(documents, {
      session,
      probeOf: probesOf(corpus),
      since,
      until: since + left,
      signal: held.signal,
    });
    left = waited.missing.length ? 0 : left - waited.lagMs;
  }
}

async function askQuestions(rep: Repetition, held: Held, session: Session, corpus: Corpus): Promise<Turn[]> {
  const { testCase, ref, request } = rep;
  const turns: Turn[] = [];
  for (const [index, { text }] of corpus.questions.entries()) {
    const prompt = agentPrompt({ testCase, rep: ref.rep, corpus }, text);
    // The label alone is not enough: the run's other cases carry it too.
    const mayCreate = (id: string): boolean =>
      carriesLabel(id, corpus.tokens.RUN) && (namesId(prompt, id) || id.includes(`-${ref.test_id}-`));
    const permit = { writes: grantedWrites(testCase, text), domains: domainsOf(testCase), mayCreate };
    turns.push(await runAgent(rep, held, session, { prompt, permit, index, maxSteps: request.max_steps }));
  }
  return turns;
}

/** Looks up each required source that the agent was not given whole, to learn whether the brain had it. */
async function runControls(session: Session, held: Held, corpus: Corpus): Promise<void> {
  const calls = toolCallsOf(held.trace);
  const probeOf = probesOf(corpus);
  for (const document of currentDocuments(corpus.documents)) {
    const { source_id, domain, content } = document;
    const isWhole = (reading?: Reading): boolean =>
      !!reading?.items.some(({ id, text = "" }) => id === source_id && says(text, content));
    const wanting = corpus.questions.some(
      (question, index) =>
        question.required_source_ids.includes(source_id) &&
        !calls.some((call) => call.index === index && isWhole(call.reading)),
    );
    const changed = calls.some(
      ({ operation, subject }) => (operation === "delete" || operation === "ingest") && subject === source_id,
    );
    if (!wanting || changed) continue;
    const caller = { by: "control", about: source_id } as const;
    const { presence, reading } = await lookUp(session, document, probeOf(document), caller);
    if (presence === "present" && !isWhole(reading) && canFetch(session))
      await session.perform("fetch", { domain, source_id }, caller);
  }
}

/** Runs the script, or the agent and then the control queries. Nothing after this step reads the brain. */
export const query: Step = step(async (rep) => {
  const { env, store, ref, run, request } = rep;
  const last = await store.getAttempt(ref);
  if (last?.phase === "queried") return goTo("judge");
  if (last && env.isHeld(last.lease)) return goTo("query", BUSY_MS);
  if (last?.phase !== "ingested" || last.epoch !== run.epoch) return goTo("ingest");

  const attempt = await holding(rep, { ...last, phase: "querying" }, async (held) => {
    const ingest = await requireArtifact<IngestPart>(store, KEYS.ingest(ref, last.number, last.parts));
    const corpus = asStored(await requireArtifact<CorpusArtifact>(store, KEYS.corpus(ref)), ingest);
    const session = await openSession(rep, held, corpus);
    let turns: Turn[] = [];
    if (request.mode === "scripted") {
      await runScript(session, held, corpus, request.target.index_wait_s * 1000 - (ingest.lag_ms ?? 0));
    } else {
      turns = await askQuestions(rep, held, session, corpus);
      await runControls(session, held, corpus);
    }
    await checkIncarnation(rep, held.attempt);
    await store.createArtifact(KEYS.query(ref, last.number), { trace: held.trace, turns } satisfies QueryArtifact);
    return { phase: "queried" };
  });
  if (!attempt) return goTo("query", BUSY_MS);
  return goTo(attempt.phase === "queried" ? "judge" : "ingest");
});

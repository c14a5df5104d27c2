import { setTimeout as sleep } from "node:timers/promises";
import { canFetch } from "../../adapters/mappings.js";
import type { Invoke } from "../../adapters/session.js";
import { expandCase } from "../../cases/expand.js";
import type { Examined } from "../../checks/answers/answer-checks.js";
import { doubtAbout, isSufficient, undelivered } from "../../checks/answers/evidence.js";
import { auditReplies, contractArguments, isContractCall } from "../../checks/answers/replies.js";
import { canariesOf, optionsOf } from "../../checks/corpus.js";
import { type Promises, promisesOf } from "../../checks/state/document.js";
import type { Document } from "../../contract/document.js";
import { type Event, type History, replyOf } from "../../contract/history.js";
import { isWrite, OPERATIONS } from "../../contract/operations/index.js";
import { lookUp } from "../lookup.js";
import type { Connected, Context } from "../workload.js";

// A control query is a read of brainproof's own, in the contract's terms, whose reply the expected state can judge.

const MOST_CONTROLS = 20;

export const promisesIn = ({ settings, capabilities }: Context): Promises => promisesOf(settings.target, capabilities);

const argumentsOf = (context: Connected, event: Pick<Event, "operation" | "args">): Invoke["args"] | undefined =>
  contractArguments(event, context.corpus, context.session.history, promisesIn(context));

/** Makes an agent's read once more, if it was sent with other arguments than the contract's. */
export async function repeatUnlessJudged(context: Connected, event: Event): Promise<void> {
  const args = replyOf(event) && argumentsOf(context, event);
  if (event.operation && args && !isContractCall(event, args, promisesIn(context)))
    await context.session.invoke(event.operation, args, { by: "control", index: event.index });
}

/** The agent's searches and packs with the tokens alone: of its own query, or else of the question. */
function byTokens(context: Connected, { calls, question }: Examined): Invoke[] {
  const tokensIn = (text: string): string[] =>
    [...new Set(canariesOf(context.corpus))].filter((each) => text.includes(each));
  return calls.flatMap((call) => {
    const [{ operation, subject = "" }, args] = [call, argumentsOf(context, call)];
    if (!operation || !args || OPERATIONS[operation].subject !== "query") return [];
    const tokens = [tokensIn(subject), tokensIn(question.text)].find(({ length }) => length) ?? [];
    const queries = tokens.length > 1 ? [tokens.join(" "), ...tokens] : tokens;
    return queries.map((query) => ({ operation, args: { ...args, query } }));
  });
}

/** What the case's script asks of the tools that the agent used. */
function byScript({ testCase, draw, corpus }: Connected, { calls }: Examined): Invoke[] {
  const script = corpus.origin === "template" ? expandCase(testCase, draw).script.flat() : [];
  return script.flatMap((call) => {
    const { operation, subject, domain } = call;
    const name = OPERATIONS[operation].subject;
    const isUsed = calls.some((each) => each.operation === operation);
    return isUsed && name && name !== "source_id"
      ? { operation, args: { ...optionsOf(call), [name]: subject, domain } }
      : [];
  });
}

/** Whether the brain may have let the agent down. Nothing that the brain did explains a refuted claim. */
function needsControls(examined: Examined): boolean {
  const { checks, question, calls } = examined;
  const failed = checks.filter(({ passed }) => !passed);
  if (failed.some(({ cause }) => cause === "agent")) return false;
  const packs = calls.filter(({ operation }) => operation === "pack");
  const lacksInPack = !!question.must_call?.pack && !isSufficient({ ...examined, calls: packs });
  return failed.length > 0 || lacksInPack || !isSufficient(examined) || doubtAbout(examined) !== undefined;
}

/** Looks a source up as the ingest did. Returns whether the search or the fetch missed it. */
async function isMissed({ session, capabilities }: Connected, document: Document): Promise<boolean> {
  const { domain, source_id } = document;
  const caller = { by: "control", about: source_id } as const;
  const { presence, event } = await lookUp(session, document, session.ledger.probeOf(document), caller);
  if (presence === "present" && event?.operation !== "fetch" && canFetch(capabilities))
    await session.invoke("fetch", { domain, source_id }, caller);
  return presence === "absent";
}

/** After the last question: tries the brain where an answer lacks something, and again where it may only be late. */
export async function runControls(context: Connected, answers: Examined[], ingest: History): Promise<void> {
  const { session, corpus, signal } = context;
  const suspects = answers.filter(needsControls);
  const made = new Set<string>();
  async function control(event: Pick<Event, "operation" | "args" | "index">): Promise<void> {
    const args = argumentsOf(context, event);
    const key = JSON.stringify([event.operation, args]);
    if (!event.operation || !args || made.size === made.add(key).size) return;
    await session.invoke(event.operation, args, { by: "control", index: event.index });
  }
  for (const examined of suspects) {
    const reads = [...byTokens(context, examined), ...byScript(context, examined)];
    for (const read of reads.slice(0, MOST_CONTROLS)) await control({ ...read, index: examined.index });
  }
  const changed = session.history.flatMap(({ by, operation, subject }) =>
    by === "agent" && isWrite(operation) ? subject : [],
  );
  const missed: Document[] = [];
  for (const document of new Set(suspects.flatMap(undelivered)))
    if (!changed.includes(document.source_id) && (await isMissed(context, document))) missed.push(document);

  const { early, settledAt } = auditReplies(corpus, ingest, session.history, promisesIn(context));
  if (!early.length && !missed.length) return;
  await sleep(Math.max(0, settledAt - Date.now() + 1), undefined, { signal });
  made.clear();
  for (const event of early) await control(event);
  for (const document of missed) await isMissed(context, document);
}

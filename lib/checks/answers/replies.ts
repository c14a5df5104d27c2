import { type Arguments, type Event, type History, replyOf } from "../../contract/history.js";
import { argumentNames, isPaged, isWrite, OPERATIONS, takesDocument } from "../../contract/operations/index.js";
import { type Corpus, canariesOf } from "../corpus.js";
import { offers, type Promises } from "../state/document.js";
import { ExpectedState } from "../state/expected-state.js";
import type { Violation } from "../state/rules.js";

// The expected state on an agent's history. An agent chooses its own arguments, and the promises hold only for the
// contract's. So any other read is made once more in the contract's terms, and that reply is the one that is judged.

/** A server may refuse to go beyond these, whatever its schema says. */
const USUAL: Record<string, number> = { limit: 50, max_tokens: 8000, query: 250, claim: 1000 };

/** An agent's read with those of its arguments that every brain has to take. Nothing if no promise covers it. */
export function contractArguments(
  { operation, args }: Pick<Event, "operation" | "args">,
  { documents }: Corpus,
  history: History,
  promises: Promises,
): (Arguments & { domain: string }) | undefined {
  if (!operation || isWrite(operation)) return undefined;
  const { args: schema, subject: name } = OPERATIONS[operation];
  const most: Record<string, number> = { ...USUAL, query: Math.min(250, promises.limits.max_query ?? 250) };
  const isUsual = ([key, value]: [string, unknown]): boolean =>
    value !== undefined &&
    key !== "cursor" &&
    (key === name || offers(promises, operation, key)) &&
    schema.shape[key].safeParse(value).success &&
    !(Number(typeof value === "string" ? value.length : value) > Number(most[key]));
  const given = argumentNames(operation).map((key): [string, unknown] => [key, args[key]]);
  const kept = Object.fromEntries(given.filter(isUsual));
  // A server may well find a document by its title too, or by a part of its id.
  const isOurs = (): boolean =>
    documents.some(({ source_id }) => source_id === args.source_id) ||
    history.some((event) => isWrite(event.operation) && event.subject === args.source_id);
  const isCovered = !name || (takesDocument(operation) ? isOurs() : /[\p{L}\p{N}]/u.test(`${kept[name] ?? ""}`));
  return isCovered ? { ...kept, domain: `${args.domain}` } : undefined;
}

/** Whether an agent's read was sent just as the contract has it, so that its own reply can be judged. */
export function isContractCall({ operation, calls, invalid }: Event, args: Arguments, promises: Promises): boolean {
  if (!operation || invalid || promises.mapped || isPaged(operation)) return false;
  if (takesDocument(operation) && promises.ids !== "kept") return false;
  return Object.keys(calls[0]?.args ?? {}).every((key) => key in args);
}

/** A log of format 1 kept no arguments but those of the raw calls, which are the contract's where no profile maps them. */
const withSentArguments = (history: History, { mapped }: Promises): History =>
  history.flatMap((event) => {
    if (event.args.domain !== undefined) return event;
    return mapped || !event.calls[0] ? [] : { ...event, args: event.calls[0].args };
  });

export interface Audit {
  violations: Violation[];
  /** Reads that were wrong, but came before a write had had its time to show. */
  early: Event[];
  /** When the latest write has had its time, in milliseconds since 1970. */
  settledAt: number;
}

/** Holds the replies to an agent and to the control queries to the promises. `ingest` is what came before them. */
export function auditReplies(corpus: Corpus, ingest: History, queries: History, promises: Promises): Audit {
  const history = withSentArguments(queries, promises);
  const state = new ExpectedState(promises, canariesOf(corpus));
  const stored = [...withSentArguments(ingest, promises), ...history.filter(({ by }) => by === "harness")];
  state.takeSettled(stored.filter(({ operation, by }) => isWrite(operation) && by !== "health"));
  const before = new Set(state.violations);

  function isJudged(event: Event): boolean {
    if (event.by !== "agent" || isWrite(event.operation)) return event.by === "agent" || event.by === "control";
    const args = replyOf(event) && contractArguments(event, corpus, history, promises);
    return !!args && isContractCall(event, args, promises);
  }
  const early = history.filter((event) => isJudged(event) && !state.take([event]));
  // An agent that keeps the memory may save a thing twice, and loses nothing by a server that does not point that out.
  const counts = (each: Violation): boolean => !before.has(each) && !(corpus.told && each.rule === "duplicate-missed");
  return { violations: state.violations.filter(counts), early, settledAt: state.settledAt };
}

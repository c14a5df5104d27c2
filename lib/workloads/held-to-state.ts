import type { Session } from "../adapters/session.js";
import { checksOf } from "../cases/own-checks.js";
import type { CheckResult } from "../checks/check-result.js";
import { type Corpus, canariesOf } from "../checks/corpus.js";
import { checkedResult, errorResult, skippedResult } from "../checks/rep-result.js";
import { callChecker } from "../checks/script/index.js";
import { checksOfViolations } from "../checks/state/checks.js";
import { promisesOf } from "../checks/state/document.js";
import { ExpectedState, violationsIn } from "../checks/state/expected-state.js";
import { isPlainDomain } from "../checks/state/refusals.js";
import type { Event, History } from "../contract/history.js";
import { isWrite } from "../contract/operations/index.js";
import { counted } from "../system/plain-text.js";
import { runHistory } from "./run-history.js";
import type { Context, Workload } from "./workload.js";

/** A history with a greater share of replies that the profile cannot read is an error. */
const MOST_UNREADABLE = 0.25;

/** The expected state that followed a session's history as it was made. */
const followed = new WeakMap<Session, ExpectedState>();

/** What the script itself expects, of the calls that it came to and that were answered. */
function expectations({ testCase }: Context, corpus: Corpus, history: History): CheckResult[] {
  const [calls, events] = [corpus.script.flat(), history.filter(({ by }) => by === "script")];
  const check = callChecker(corpus, history, checksOf(testCase));
  return events.flatMap((event, index) => {
    const call = calls[index];
    return call && event.outcome === "ok" && Object.keys(call.expect).length ? check(call, event) : [];
  });
}

/** A script whose every reply is held to the promises. It stores its documents itself, so that its history is whole. */
export const heldToState: Pick<Workload, "ingest" | "query" | "symptom" | "judge"> = {
  ingest: async () => undefined,

  async query(context) {
    const state = new ExpectedState(
      promisesOf(context.settings.target, context.capabilities),
      canariesOf(context.corpus),
    );
    followed.set(context.session, state);
    await runHistory(context, state);
    return { turns: [] };
  },

  symptom(context) {
    const { session, corpus } = context;
    const violations = followed.get(session)?.violations ?? [];
    const [first] = [...violations.filter(({ rule }) => rule === "crash" || rule === "no-start"), ...violations];
    return first?.event ?? expectations(context, corpus, session.history).find(({ passed }) => !passed)?.event;
  },

  async judge(context, { corpus, history }) {
    const violations = violationsIn(
      history,
      promisesOf(context.settings.target, context.capabilities),
      canariesOf(corpus),
    );
    const checks = [...checksOfViolations(violations, history), ...expectations(context, corpus, history)];
    const scripted = history.filter(({ by }) => by === "script");
    // A read may show a new document before the reply to its write has told the id.
    const writing = new Set(scripted.flatMap(({ operation, index }) => (isWrite(operation) ? index : [])));
    const unread = scripted.filter(
      (each) => each.reason === "unreadable" && (isWrite(each.operation) || !writing.has(each.index)),
    );
    const refusal = history.find(({ lifecycle, outcome }) => lifecycle === "second" && outcome !== "ok");
    const notes = [
      unread[0] &&
        `not judged: the reply to ${counted(unread.length, "call")} could not be read, such as ${unread[0].error}`,
      refusal && `no second process: it refused to start, as it may: ${refusal.error}`,
    ].flatMap((note) => note ?? []);
    const result = checkedResult(checks);
    const isMany = ({ length }: Event[]): boolean =>
      result.outcome === "pass" && length > MOST_UNREADABLE * scripted.length;
    const plain = unread.filter(({ args }) => isPlainDomain(args.domain));
    if (isMany(plain)) return { result: errorResult("infrastructure", `${plain[0]?.error}`), notes };
    if (isMany(unread)) return { result: skippedResult("the target does not take the name of a generated domain") };
    const blamed = new Set(violations.map(({ event }) => event));
    const lag_ms = history.reduce(
      (most, event) => (blamed.has(event.id) ? most : Math.max(most, event.lag_ms ?? 0)),
      0,
    );
    return { result, checks, notes, lag_ms: lag_ms || undefined };
  },
};

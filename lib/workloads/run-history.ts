import { setTimeout as sleep } from "node:timers/promises";
import { CROWDED, ownTextQuery } from "../adapters/probe.js";
import type { Invoke } from "../adapters/session.js";
import type { ScriptCall } from "../checks/corpus.js";
import type { Tracked } from "../checks/state/document.js";
import type { ExpectedState } from "../checks/state/expected-state.js";
import { answered } from "../contract/adapter.js";
import { type Caller, type Ending, type Event, isAnswered } from "../contract/history.js";
import { isWrite, type OperationName } from "../contract/operations/index.js";
import { argumentsFor } from "./ingest.js";
import { pauseAfter } from "./poll.js";
import { invokeOf } from "./run-script.js";
import type { Connected } from "./workload.js";

const CONTROL = { by: "control" } as const;

/** A history with no violation gets this far beyond its start or its first restart, even if its time is up. */
const FEWEST_STEPS = 30;

/** Makes a script's calls, and gives every reply to the expected state, which tells what has to be waited for. */
export async function runHistory(context: Connected, state: ExpectedState): Promise<void> {
  const { session, corpus, capabilities, signal, endBy = Number.POSITIVE_INFINITY } = context;
  const waitMs = session.target.index_wait_s * 1000;
  let second: "running" | "refused" | undefined;
  let isDown = false;

  /** Returns false if a read came too early to tell. Throws if the server gave no answer, for no known reason. */
  async function send(
    invokes: Invoke[],
    caller: Caller,
    killed = false,
  ): Promise<{ events: Event[]; timely: boolean }> {
    const crashes = session.crashes.length;
    let kill: Event | undefined;
    const events = await session.invokeAll(
      invokes,
      caller,
      killed ? async () => (kill = await session.restart("kill")) : undefined,
    );
    const crash = session.crashes[crashes];
    const unanswered = events.filter((event) => !isAnswered(event));
    if (crash && unanswered[0]) unanswered[0].crash = crash;
    if (unanswered.some(({ process }) => process)) {
      second = "refused";
      // It may hold a lock, which would keep the first process waiting for good.
      await session.endSecond();
    }
    // A generated text may lie beyond a limit that the profile does not state.
    const isExplained = ({ operation, calls, process, reason }: Event): boolean =>
      !!process || (isWrite(operation) && !calls.length) || (reason === "unreadable" && corpus.origin === "explore");
    if (!crash && !killed) unanswered.filter((event) => !isExplained(event)).forEach(answered);
    const timely = state.take(events);
    if (kill) restarted(kill);
    isDown ||= crash !== undefined;
    return { events, timely };
  }

  function restarted(event: Event): void {
    state.take([event]);
    [second, isDown] = [undefined, event.outcome !== "ok"];
  }

  /** Reads again for as long as the lag of a write could explain a wrong reply. */
  async function read(invokes: Invoke[], caller: Caller): Promise<void> {
    const since = Date.now();
    for (let again = false; ; again = true) {
      const { events, timely } = await send(invokes, caller);
      for (const event of again && timely ? events : []) event.lag_ms = event.start - (state.settledAt - waitMs);
      if (timely || isDown) return;
      for (const event of events) event.by = "control";
      await sleep(pauseAfter(Date.now(), { since, until: state.settledAt + waitMs }), undefined, { signal });
    }
  }

  function lookFor(operation: OperationName, { domain, source_id, ever }: Tracked): Invoke {
    if (operation === "fetch") return { operation, args: { domain, source_id } };
    const content = ever.at(-1)?.text.content ?? "";
    const word = capabilities.keywords && session.ledger.probeOf({ content })?.word;
    return { operation, args: { domain, query: word || ownTextQuery(content, capabilities.limits), limit: CROWDED } };
  }

  /** The reply to a write proves something only once the earlier writes that it rests on have shown. */
  async function settle(writes: Invoke[]): Promise<void> {
    for (const { args } of waitMs ? writes : []) {
      const reads = state.unsettled(args, Date.now()).map(([operation, document]) => lookFor(operation, document));
      if (reads.length) await read(reads, CONTROL);
    }
  }

  /** A write that is younger than `index_wait_s` need not outlast the server. */
  const outwait = (): Promise<void> => sleep(Math.max(0, state.settledAt - Date.now() + 1), undefined, { signal });

  async function restart(how: Ending): Promise<void> {
    await outwait();
    restarted(await session.restart(how));
  }

  async function step(calls: ScriptCall[], index: number): Promise<void> {
    if (calls.some(({ process }) => process) && !second) {
      const started = await session.startSecond();
      state.take([started]);
      second = started.outcome === "ok" ? "running" : "refused";
    }
    // A second process may refuse to start. Its calls then go to the first, so that the script still adds up.
    const invokes = calls.map((call) => ({
      ...invokeOf(context, call),
      process: second === "running" ? call.process : undefined,
    }));
    const writes = invokes.filter(({ operation }) => isWrite(operation));
    const { killed } = calls[0] ?? {};
    if (!writes.length && !killed) return read(invokes, { by: "script", index });
    await (killed ? outwait() : settle(writes));
    await send(invokes, { by: "script", index }, killed);
  }

  for (const document of corpus.documents.filter(({ stored }) => stored)) {
    const write = { operation: "ingest", args: argumentsFor("ingest", document) } as const;
    await settle([write]);
    await send([write], CONTROL);
  }
  const fewest =
    FEWEST_STEPS +
    Math.max(
      0,
      corpus.script.findIndex(([call]) => call?.after ?? call?.killed),
    );
  for (const [index, calls] of corpus.script.entries()) {
    // A second attempt has to get as far as what went wrong in the first.
    if (Date.now() >= endBy && ((index >= fewest && !context.isRetry) || state.violations.length)) break;
    if (calls[0]?.after && !isDown) await restart(calls[0].after);
    if (isDown) break;
    await step(calls, index);
  }
}

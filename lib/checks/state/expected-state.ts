import type { Event, History } from "../../contract/history.js";
import { isWrite, type OperationName } from "../../contract/operations/index.js";
import { distinct, type Promises, type State, type Tracked } from "./document.js";
import { HistoryState } from "./history-state.js";
import type { Read } from "./read.js";
import { attributed, objectionsToReply, type Sighting, sightingsOf } from "./reads.js";
import { objectionToRefusal } from "./refusals.js";
import type { Violation } from "./rules.js";
import { takeWrites } from "./take-writes.js";

/** A read tells which of its possible states a document is in, and whether its latest write has shown. */
function learn({ operation }: Event, { document, shown, fits }: Sighting, isEarly: boolean): void {
  const { passing, pending, states, lag, last } = document;
  if (passing || pending.length) return;
  if (last) last.seen = true;
  const isPast = (state: State): boolean => !states.some((each) => each?.key === state?.key);
  if (isEarly && operation && lag?.before.filter(isPast).every((state) => !fits(state))) lag.shownBy.add(operation);
  // A search that lacks it may be at fault itself, and a conclusion from that would have a later, right reply blamed.
  const fitting = isEarly || states.length < 2 || (operation === "search" && !shown) ? [] : states.filter(fits);
  if (fitting.length) document.states = fitting;
}

/** Returns false if the reply is wrong, but came before a write had had its time to show. */
function takeRead(known: HistoryState, event: Event): boolean {
  const { promises, domains } = known;
  const domain = known.domainOf(event.args.domain);
  const asked = known.textOf(event.args.query ?? event.args.claim ?? "");
  const read: Read = { event, asked, own: event.result.items.filter(({ own }) => own), domain, domains, promises };
  if (promises.ids === "none") read.own = attributed(read, (text) => known.textOf(text).wording);
  const isEarly = promises.waitMs > 0 && event.start < Math.max(domain.until, known.loadedAt);

  const sightings = event.outcome === "ok" ? sightingsOf(read) : [];
  const refusal = known.hasSecond ? undefined : objectionToRefusal(event, domain, promises);
  const whole = event.outcome === "ok" ? objectionsToReply(read) : [refusal ?? []].flat();
  const objections = [
    ...sightings,
    ...whole.map(({ about, ...objection }) => ({ objection, document: about ? domain.at(about) : undefined })),
  ];
  let isTimely = true;
  for (const { objection, document } of objections) {
    if (!objection || known.isKnown(objection, document)) continue;
    if (!isEarly || objection.timeless) known.blame(event, objection, document);
    // To prove once more that a rule is broken is not worth another wait.
    else if (!known.broken.has(objection.rule)) isTimely = false;
  }
  for (const sighting of sightings) if (!sighting.objection) learn(event, sighting, isEarly);
  return isTimely;
}

function takeLifecycle(known: HistoryState, event: Event): void {
  const { promises, domains } = known;
  known.loadedAt = event.end + promises.waitMs;
  known.hasSecond = event.lifecycle === "second" && event.outcome === "ok";
  if (event.lifecycle === "second") return;
  if (event.outcome !== "ok")
    known.blame(event, { rule: "no-start", expected: "it to start", found: `${event.error}` });
  known.restarts++;
  for (const document of [...domains.values()].flatMap(({ documents }) => [...documents.values()])) {
    // A write that has not had its time need not have been saved, and one that was under way can no longer land.
    const unsaved = document.lag && event.start < document.lag.until ? document.lag.before : [];
    document.states = distinct([...document.states, ...unsaved, ...(promises.persistent ? [] : [null])]);
    document.pending = [];
  }
}

/**
 * What a brain that keeps the promises may answer, given the history so far. Each document is followed by itself, as a
 * set of possible states, so that a step costs as much as its own calls, however long the history is.
 */
export class ExpectedState {
  private readonly known: HistoryState;

  /** `tokens` are the words that no document of anybody else's has. */
  constructor(promises: Promises, tokens: string[]) {
    this.known = new HistoryState(promises, tokens);
  }

  get violations(): Violation[] {
    return [...this.known.violations];
  }

  /** When the latest write has had its time to show, in milliseconds since 1970. */
  get settledAt(): number {
    return this.known.settledAt;
  }

  /** Takes calls that overlapped. Returns false if a read was wrong, but came before a write had had its time to show. */
  take(events: Event[]): boolean {
    const { known } = this;
    const crashed = events.find(({ crash }) => crash);
    if (crashed) known.blame(crashed, { rule: "crash", expected: "a reply", found: `that ${crashed.crash}` });
    for (const event of events) if (event.lifecycle) takeLifecycle(known, event);
    const sent = events.filter(
      ({ operation, calls, outcome }) => operation && calls.length && outcome !== "unavailable",
    );
    const writes = sent.filter(({ operation }) => isWrite(operation));
    const written = takeWrites(known, writes, sent.length > 1);
    const timely = sent.map((event) => isWrite(event.operation) || takeRead(known, event));
    for (const document of written) document.passing = undefined;
    return timely.every(Boolean);
  }

  /** Takes writes that have been waited for. Each counts as made after the one before it had shown. */
  takeSettled(writes: Event[]): void {
    for (const event of writes) {
      this.take([event]);
      this.known.domainOf(event.args.domain).at(`${event.args.source_id}`).lag = undefined;
    }
  }

  /** The reads that have to show earlier writes before the reply to this write proves anything. */
  unsettled({ domain: name, source_id, content }: Event["args"], now: number): [OperationName, Tracked][] {
    const { known } = this;
    const domain = known.domainOf(name);
    const holders = content === undefined ? [] : domain.withWording(known.textOf(content).wording);
    const lagging = [...new Set([domain.at(`${source_id}`), ...holders])].filter(
      (each) => !each.open && known.lags(each, now),
    );
    return lagging.flatMap((document) => known.witnesses.map((name): [OperationName, Tracked] => [name, document]));
  }
}

/** The calls of a script in the groups in which they were sent, with the restarts between them. */
export function stepsOf(history: History): Event[][] {
  const steps: Event[][] = [];
  for (const event of history) {
    const last = steps.at(-1)?.[0];
    if (event.by === "script" && last?.by === "script" && last.index === event.index) steps.at(-1)?.push(event);
    else if (event.by === "script" || event.by === "control" || event.lifecycle) steps.push([event]);
  }
  return steps;
}

/** Every reply of a history that breaks a promise. */
export function violationsIn(history: History, promises: Promises, tokens: string[]): Violation[] {
  const state = new ExpectedState(promises, tokens);
  for (const step of stepsOf(history)) state.take(step);
  return state.violations;
}

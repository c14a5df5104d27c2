import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { type Adapter, answered, type Capabilities, outcomeOf } from "../contract/adapter.js";
import { type Place, placeIn, placeOf } from "../contract/document.js";
import type { Arguments, Call, Caller, Completed, Ending, Event, History } from "../contract/history.js";
import { notOk } from "../contract/history.js";
import { isWrite, OPERATIONS, type OperationName, takesDocument } from "../contract/operations/index.js";
import { messageOf } from "../input/errors.js";
import { fillFrom } from "../input/template.js";
import type { Ledger } from "./ledger.js";
import { misreading } from "./misreading.js";
import { isShown } from "./ownership.js";
import type { Target } from "./profile.js";
import { shortEvent } from "./shorten.js";
import { turnsAt } from "./turns.js";
import { needsProof, prepareWrite, type Removal, removeDocument, type Writer } from "./writes.js";

export interface SessionOptions {
  adapter: Adapter;
  target: Target;
  capabilities: Capabilities;
  ref: { run_id: string; test_id: string; rep: number };
  ledger: Ledger;
  /** Where events and their calls go, as they happen. */
  log: { name: string; history: History; trace: { push(...calls: Call[]): unknown } };
  /** Whether the attempt was cut short, so that the journal may lack an id. */
  interrupted?: boolean;
  signal?: AbortSignal;
}

/** An operation to make, in the contract's terms and with our own ids. */
export interface Invoke {
  operation: OperationName;
  args: Arguments & { domain: string };
  /** It goes to the second process, which `startSecond` has started. */
  process?: 2;
  /** How long it is held back. */
  delay_ms?: number;
}

type AgentCall = Pick<Event, "tool" | "operation" | "args"> & Caller;

const HARNESS = { by: "harness" } as const;

/**
 * One repetition's dealings with a target. Every operation passes through here, where it becomes an event, where our
 * documents are told from others, and where nothing is changed that is not shown to be ours.
 */
export class Session {
  readonly target: Target;
  readonly capabilities: Capabilities;
  readonly ledger: Ledger;
  readonly history: History;
  private readonly writer: Writer;
  private readonly renewedAt: number;

  constructor(private readonly options: SessionOptions) {
    const { target, capabilities, ledger, log } = options;
    [this.target, this.capabilities, this.ledger, this.history] = [target, capabilities, ledger, log.history];
    this.renewedAt = options.adapter.life.renewedAt;
    this.writer = this.writerFor(undefined);
  }

  /** What the server calls one of the case's domains. */
  namespace(domain: string): string {
    const { run_id, test_id, rep } = this.options.ref;
    return fillFrom(this.target.namespace, { run: run_id, case: test_id, rep: `${rep}`, domain });
  }

  async invoke(operation: OperationName, args: Invoke["args"], caller: Caller = HARNESS): Promise<Event> {
    return (await this.prepare({ operation, args }, caller))();
  }

  /** Like `invoke`, but throws if the server gives no answer. */
  async ask(operation: OperationName, args: Invoke["args"], caller?: Caller): Promise<Event> {
    return answered(await this.invoke(operation, args, caller));
  }

  /**
   * Sends operations at the same moment, and returns once all have ended, so that none lands after the clean-up.
   * `meanwhile` is called as soon as the first has ended.
   */
  async invokeAll(invokes: Invoke[], caller: Caller = HARNESS, meanwhile?: () => Promise<unknown>): Promise<Event[]> {
    const changed = invokes.flatMap(({ operation, args }) => (needsProof(operation) ? placeOf(placeIn(args)) : []));
    // Once the first of two changes has freed an id of the server's, the second could hit someone else's document.
    if (this.capabilities.ids !== "kept" && new Set(changed).size < changed.length)
      return pMap(invokes, async (each) => (await this.prepare(each, caller))(), { concurrency: 1 }).finally(meanwhile);
    const sent = (await Promise.all(invokes.map((each) => this.prepare(each, caller)))).map((send) => send());
    const all = [...sent, meanwhile && Promise.race(sent).then(meanwhile)];
    await Promise.allSettled(all);
    await Promise.all(all);
    return Promise.all(sent);
  }

  /** Ends a disposable server and starts it again. The outcome is `refused` if it does not start, in two tries. */
  restart(how: Ending): Promise<Event> {
    const { adapter } = this.options;
    return this.recordLifecycle(how, () => adapter.restart(how).catch(() => adapter.restart("restart")));
  }

  /** Starts a second process on a disposable server's store. The outcome is `refused` if it does not start. */
  startSecond(): Promise<Event> {
    return this.recordLifecycle("second", () => this.options.adapter.second().capabilities());
  }

  endSecond(): Promise<void> {
    return this.options.adapter.endSecond();
  }

  /** How the server ended, for each time that it did so unasked. */
  get crashes(): string[] {
    return this.options.adapter.life.crashes;
  }

  /** Calls a tool that reads, with an agent's own arguments. `args` are the same in the contract's terms. */
  callTool(sent: Arguments, { tool, operation, args, ...caller }: AgentCall): Promise<Event> {
    const { adapter, signal } = this.options;
    const asked = args.source_id === undefined ? undefined : `${args.source_id}`;
    return this.record(operation, args, { ...caller, tool }, async () =>
      this.identify(await adapter.callTool(tool, sent, operation, signal), asked),
    );
  }

  /** Records a call that an agent asked for and that was not made. */
  decline(tool: string, args: Arguments, reason: string, caller: Caller): Promise<Event> {
    return this.record(undefined, args, { ...caller, tool }, async () => notOk("unavailable", `not sent: ${reason}`));
  }

  /** Deletes a document if it is shown to be ours, and says what became of it. */
  remove(place: Place): Promise<Removal> {
    return removeDocument(this.writer, place);
  }

  instructions(): Promise<string | undefined> {
    return this.options.adapter.instructions();
  }

  isShown(place: Place): Promise<boolean> {
    return isShown(this.writer, place);
  }

  private get holdsDataset(): boolean {
    return this.ledger.corpus.origin === "dataset";
  }

  /** Does what has to come before an operation is sent, and returns the function that sends it. */
  private async prepare({ operation, args, process, delay_ms }: Invoke, caller: Caller): Promise<() => Promise<Event>> {
    const writer = process ? this.writerFor(process) : this.writer;
    const send = isWrite(operation)
      ? await prepareWrite(writer, operation, args)
      : () => this.read(writer, operation, args);
    const { ids, disposable } = this.capabilities;
    // While a change waits, an id of a shared server's could pass to somebody else's document.
    if (!delay_ms || (needsProof(operation) && ids !== "kept" && !disposable))
      return () => this.record(operation, args, { ...caller, process }, send);
    return () => this.record(operation, args, { ...caller, process, delay_ms }, () => sleep(delay_ms).then(send));
  }

  private writerFor(process: Invoke["process"]): Writer {
    const { adapter, target, capabilities, ledger, signal, interrupted = false } = this.options;
    const send = this.send.bind(this, process ? adapter.second() : adapter);
    const record: Writer["record"] = (operation, args, act) =>
      this.record(operation, args, { ...HARNESS, process }, act);
    const read: Writer["read"] = (operation, args, id) => record(operation, args, () => send(operation, args, id));
    return { target, capabilities, ledger, turns: turnsAt(adapter), interrupted, signal, send, record, read };
  }

  private recordLifecycle(lifecycle: Event["lifecycle"], act: () => Promise<unknown>): Promise<Event> {
    const tool = lifecycle === "second" ? "(second process)" : `(${lifecycle})`;
    return this.record(undefined, {}, { ...HARNESS, tool, lifecycle }, () =>
      act().then(
        (): Completed => ({ outcome: "ok", result: { items: [] }, calls: [] }),
        (error: unknown) => notOk("refused", messageOf(error)),
      ),
    );
  }

  private async record(
    operation: OperationName | undefined,
    args: Arguments,
    caller: Caller & Partial<Pick<Event, "tool" | "lifecycle" | "process" | "delay_ms">>,
    act: () => Promise<Completed>,
  ): Promise<Event> {
    const { log, signal } = this.options;
    signal?.throwIfAborted();
    const subject = args[(operation && OPERATIONS[operation].subject) ?? ""];
    const event: Event = {
      id: `${log.name}#${log.history.length + 1}`,
      tool: (operation && this.capabilities.operations[operation]?.tool) ?? "",
      ...{ operation, args, subject: subject === undefined ? undefined : `${subject}`, ...caller },
      ...{ start: Date.now(), end: Date.now(), outcome: "unknown", result: { items: [] }, calls: [] },
    };
    const position = log.history.push(event) - 1;
    Object.assign(event, await act(), { end: Date.now() });
    const logged = this.holdsDataset ? shortEvent(event, position) : event;
    log.history[position] = logged;
    log.trace.push(...logged.calls);
    return event;
  }

  private async send(
    to: Adapter,
    operation: OperationName,
    args: Arguments,
    id?: string,
    now?: boolean,
  ): Promise<Completed> {
    const { adapter, signal } = this.options;
    if (adapter.life.renewedAt !== this.renewedAt) return notOk("unavailable", "the server was given an empty store");
    const domain = this.namespace(`${args.domain}`);
    const completed = await to.invoke(operation, { ...args, id, domain }, { signal, now });
    const asked = takesDocument(operation) ? (id ?? `${args.source_id}`) : undefined;
    return this.identify(completed, asked, this.capabilities.domains ? `${args.domain}` : undefined);
  }

  private async read({ send }: Writer, operation: OperationName, args: Arguments): Promise<Completed> {
    const place = placeIn(args);
    const id = takesDocument(operation)
      ? this.ledger.writesAt(place).findLast((write) => write.server_id)?.server_id
      : undefined;
    const completed = await send(operation, args, id ?? this.ledger.unusedId());
    // A bench traces results by their text too, so an id that is not ours is no mistake there.
    const mistake =
      !this.holdsDataset && misreading(this.target, { operation, ...completed }, this.ledger.corpus.documents);
    if (mistake) return outcomeOf(mistake, completed.calls);
    // An id that was freed may name another document by now, which is no answer about this one.
    const freed = id !== undefined && !this.ledger.idsOf(place).some((write) => write.server_id === id && !write.state);
    if (freed) completed.result.items = completed.result.items.filter((item) => item.id === place.source_id);
    return completed;
  }

  /** Marks the results that are this repetition's documents, and gives them our ids. */
  private identify(completed: Completed, askedId: string | undefined, domain?: string): Completed {
    const { ledger, capabilities } = this;
    completed.result.items = completed.result.items.map((shown) => {
      const item = { ...shown, id: shown.id || askedId || "" };
      const id =
        ledger.ownerOf(item, domain) ??
        (capabilities.ids === "none" || !item.id ? ledger.recognise(item.text) : undefined);
      return id === undefined ? item : { ...item, id, own: true, ...(item.id !== id && { server_id: item.id }) };
    });
    return completed;
  }
}

import { type Arguments, type Call, type Completed, type Event, isAnswered, notOk } from "./history.js";
import type { OperationName } from "./operations/index.js";

export interface Tool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean };
}

/** How a target offers an operation. */
export interface Offer {
  tool: string;
  /** The tool's arguments, with placeholders for the operation's. */
  args: Arguments;
  /** The operation's arguments that it takes, and the fields that its reply has. */
  features: string[];
}

/** What a target can do. What it cannot is skipped, never emulated. */
export interface Capabilities {
  tools: Tool[];
  operations: Partial<Record<OperationName, Offer>>;
  /** Tools beyond the operations that only read, which an agent may use. */
  readTools: string[];
  /** Whether it keeps our ids, assigns its own, or tells none when it stores. */
  ids: "kept" | "assigned" | "none";
  /** Whether it keeps domains apart. */
  domains: boolean;
  semantic: boolean;
  verbatim: boolean;
}

/** One server, shared by all of a run's repetitions. It connects on first use, and again after a loss. */
export interface Adapter {
  /** Throws if the server cannot be reached, or contradicts its profile. */
  capabilities(): Promise<Capabilities>;
  /** `args` are the contract's, and `id` is the server's own for the document. Trouble is an outcome, not an exception. */
  invoke(operation: OperationName, args: Arguments, signal?: AbortSignal): Promise<Completed>;
  /** Calls a tool that reads, with arguments that an agent chose. */
  callTool(tool: string, args: Arguments, operation?: OperationName, signal?: AbortSignal): Promise<Completed>;
  /** How often a server that we started has ended, and may have taken its documents with it. */
  restarts(): number;
  close(): Promise<void>;
}

/** The server did not answer. Nothing follows from this about the brain's memory. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  constructor(
    message: string,
    /** `unavailable` if the request is known not to have arrived. */
    readonly fate: "unavailable" | "unknown" | "timeout" = "unavailable",
    /** The HTTP status, if there was one. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** A reply does not fit the profile, or the server does not accept the profile's arguments. */
export class UnreadableReply extends Error {
  override readonly name = "UnreadableReply";
}

/** The outcome that one of these errors stands for. Any other error is thrown again. */
export function outcomeOf(error: unknown, calls: Call[] = []): Completed {
  if (error instanceof UnreadableReply) return { ...notOk("unknown", error.message, calls), reason: "unreadable" };
  if (!(error instanceof ConnectionError)) throw error;
  const { fate, message } = error;
  return fate === "timeout" ? { ...notOk("unknown", message, calls), reason: fate } : notOk(fate, message, calls);
}

/** For work that cannot go on without the server's answer: throws unless the event has one. */
export function answered(event: Event): Event {
  if (isAnswered(event)) return event;
  throw event.reason === "unreadable" ? new UnreadableReply(event.error) : new ConnectionError(`${event.error}`);
}

/** Throws if the server has been restarted since it had `restarts`, since a miss would then say nothing about the brain. */
export function checkRestarts(adapter: Adapter, restarts: number): void {
  if (adapter.restarts() !== restarts) throw new ConnectionError("the server was restarted during the attempt");
}

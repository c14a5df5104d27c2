import type { Result } from "./operation.js";
import type { OperationName } from "./operations/index.js";
import type { Reply } from "./reply.js";
export type Arguments = Record<string, unknown>;

/** One request as it was sent, and its reply as it came. */
export interface Call {
  kind: "tool";
  tool: string;
  args: Arguments;
  reply?: Reply;
  at: string;
  ms: number;
}

/** What became of an operation. */
export interface Completed {
  /** `refused`: the server said no. `unavailable`: it did not happen. `unknown`: it may have happened. */
  outcome: "ok" | "refused" | "unavailable" | "unknown";
  /** Empty unless the outcome is `ok`. */
  result: Result;
  /** The server's words if it refused; else why there is no result. */
  error?: string;
  /** Why the outcome is `unknown`, where that matters: after a `timeout` a write may still land. */
  reason?: "timeout" | "unreadable";
  /** Set if the server asked to be called later, with the pause that it named. */
  busy?: Busy;
  calls: Call[];
}

export interface Busy {
  after_ms?: number;
}

export interface Caller {
  /**
   * `harness` stores, confirms and cleans up. `control` looks in another way for a document that was missed.
   * `health` asks whether the server works at all.
   */
  by: "harness" | "script" | "agent" | "control" | "health";
  /** Which question the agent was answering, or which step of the script this is, from 0. */
  index?: number;
  /** For a control query, the source that it looks for. */
  about?: string;
  /** An agent's arguments break the tool's schema. */
  invalid?: boolean;
}

/** How a server is ended before it is started again: in good order, or by SIGKILL. */
export type Ending = "restart" | "kill";

/** One operation in a history. */
export interface Event extends Completed, Caller {
  /** Unique in its attempt, such as `query#3`. */
  id: string;
  /** Absent for an agent's call of a tool that is none of the contract's operations. */
  operation?: OperationName;
  /** The server's name for it. */
  tool: string;
  /** In the contract's terms, with our own ids and domains. */
  args: Arguments;
  /** Its query, claim or source id. */
  subject?: string;
  /** In milliseconds since 1970. */
  start: number;
  end: number;
  /** For a read that had to be repeated: how long after the write it was made. */
  lag_ms?: number;
  /** In place of an operation: the server was ended and started again, or a second process was started beside it. */
  lifecycle?: Ending | "second";
  /** Set if the operation went to that second process. */
  process?: 2;
  /** It was sent this long after its `start`, and so after the other calls of its step. */
  delay_ms?: number;
  /** How the server ended, if it did so unasked during this operation. */
  crash?: string;
}

/** Events in the order in which they began. */
export type History = Event[];

export const notOk = (outcome: Completed["outcome"], error: string, calls: Call[] = []): Completed => ({
  outcome,
  result: { items: [] },
  error,
  calls,
});

export const isAnswered = ({ outcome }: Completed): boolean => outcome === "ok" || outcome === "refused";

export const refusalOf = (event?: Completed): string | undefined =>
  event?.outcome === "refused" ? event.error : undefined;

export const replyOf = (event?: Completed): Reply | undefined => event?.calls.at(-1)?.reply;

export const elapsedMs = (start: number): number => Math.round((performance.now() - start) * 100) / 100;

/** Makes a call and times it. `error` is what `send` threw, if it did. */
export async function timedCall(
  tool: string,
  args: Arguments,
  send: () => Promise<Reply>,
): Promise<{ call: Call; error?: unknown }> {
  const [at, start] = [new Date().toISOString(), performance.now()];
  const { reply, error } = await send().then(
    (reply) => ({ reply, error: undefined }),
    (error: unknown) => ({ reply: undefined, error }),
  );
  return { call: { kind: "tool", tool, args, reply, at, ms: elapsedMs(start) }, error };
}

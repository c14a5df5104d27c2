import type { Arguments } from "../arguments.js";

export interface Tool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean };
}

/** A tool's result as the server sent it. A JSON-RPC error is kept as an error result with its `code`. */
export interface Reply {
  content?: { type: string; text?: string; resource?: { text?: string } }[];
  structuredContent?: unknown;
  isError?: boolean;
  code?: number;
}

export interface CallOptions {
  /** Whether the call may be sent again when its outcome is unknown. */
  repeatable: boolean;
  signal?: AbortSignal;
}

/** One server, shared by all of a run's repetitions. It connects on first use, and again after a loss. */
export interface Connection {
  listTools(): Promise<Tool[]>;
  call(tool: Tool, args: Arguments, options: CallOptions): Promise<Reply>;
  /** Changes whenever a server that we started has ended, and may have taken its documents with it. */
  incarnation(): number;
  close(): Promise<void>;
}

/** The server did not answer. Nothing follows from this about the brain's memory. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
}

/** A reply does not fit the profile, or the server does not accept the profile's arguments. */
export class ProfileMismatch extends Error {
  override readonly name = "ProfileMismatch";
}

export function textOf(reply: Reply): string {
  const texts = (reply.content ?? []).flatMap((block) => block.text ?? block.resource?.text ?? []);
  return texts.length || reply.structuredContent === undefined
    ? texts.join("\n")
    : JSON.stringify(reply.structuredContent);
}

/** A reply as an agent is given it: its text, and its structured content too where the text is only a summary. */
export function shownText(reply: Reply): string {
  const text = textOf(reply);
  return reply.structuredContent === undefined || /^\s*[{[]/.test(text)
    ? text
    : `${text}\n${JSON.stringify(reply.structuredContent)}`;
}

import { type JSONRPCMessage, ProtocolError, type Transport } from "@modelcontextprotocol/client";
import { LIMITS } from "../../input/limits.js";
import { isRecord } from "../../input/tidy.js";
import { LastOutput } from "../../system/last-output.js";
import type { ServerProcess } from "./server-process.js";

const MESSAGE_START = /\{\s*"(jsonrpc|id|result|error)"\s*:/;

function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) && value.jsonrpc === "2.0" ? (value as JSONRPCMessage) : undefined;
  } catch {
    return undefined;
  }
}

/** MCP over the stdio of a `ServerProcess`, which the SDK's own transport cannot use. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private pending = "";
  private readonly noise = new LastOutput();

  constructor(private readonly server: ServerProcess) {}

  /** What the server wrote to stdout that is not MCP. Many servers log whole lines there, which are passed over. */
  strayOutput(redact: (text: string) => string): string {
    return [this.noise.lines(redact), redact(this.pending).slice(0, 200)].filter(Boolean).join(" | ").slice(-300);
  }

  async start(): Promise<void> {
    const { stdout } = await this.server.start();
    stdout.on("data", (chunk: string) => this.receive(chunk));
    void this.server.ended.then(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // Parallel calls leave in one write. Otherwise a busy machine may let the server finish each before it gets the next.
    const input = this.server.child?.stdin;
    input?.cork();
    input?.write(`${JSON.stringify(message)}\n`);
    process.nextTick(() => input?.uncork());
  }

  close(): Promise<void> {
    return this.server.stop();
  }

  private receive(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.pending + lines[0];
    this.pending = lines.pop() ?? "";
    if (this.pending.length > LIMITS.replyBytes) {
      this.pending = "";
      void this.server.stop(`the server sent a reply past the limit of ${LIMITS.replyBytes} bytes`);
    }
    for (const line of lines) {
      const message = parseMessage(line);
      if (message) this.onmessage?.(message);
      else this.passOver(line);
    }
  }

  /** A log with no line break swallows the reply behind it. No client can read that, so the call fails at once. */
  private passOver(line: string): void {
    const start = line.search(MESSAGE_START);
    const buried = start > 0 ? parseMessage(line.slice(start)) : undefined;
    this.noise.add(`${buried ? line.slice(0, start) : line}\n`);
    if (!buried || !("id" in buried) || "method" in buried) return;
    // A server may also log a copy of each reply, so the real one gets a moment to arrive.
    const error = { code: BURIED_REPLY, message: "its reply was mixed with other text" };
    setTimeout(() => this.onmessage?.({ jsonrpc: "2.0", id: buried.id, error } as JSONRPCMessage), 1000).unref();
  }
}

/** The code of the error that stands in for a reply which cannot be read. JSON-RPC leaves it to applications. */
const BURIED_REPLY = -31_999;

export const isBuried = (error: unknown): boolean => error instanceof ProtocolError && error.code === BURIED_REPLY;

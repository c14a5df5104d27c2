import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { codeOf } from "../../input/errors.js";
import { LIMITS } from "../../input/limits.js";
import { isRecord } from "../../input/tidy.js";

export interface ChildCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  /** How long it has to end by itself after SIGTERM, before it is killed. */
  graceS: number;
}

/** Left out of a server's last lines, where it would push the error's message out. */
const STACK_FRAME = /^at .*(:\d+:\d+|\))( \{)?$/;

const POSIX = process.platform !== "win32";

/** Ends a process group once our end of the pipe closes, which also happens when we are killed. */
const WATCHDOG = 'read _; sleep 0.5; kill -TERM "-$0" && sleep "$1" && kill -9 "-$0"';

/**
 * MCP over a child's stdio. Unlike the SDK's transport it gives the child a process group of its own: Ctrl-C
 * leaves the server up for the clean-up, and ending the group ends whatever the server started too.
 */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private child?: ChildProcessWithoutNullStreams;
  private ended: Promise<unknown> = Promise.resolve();
  private pending = "";
  private errorOutput = "";
  private ending?: string;

  constructor(private readonly command: ChildCommand) {}

  /** How the server ended, if it has, and the last lines of its standard error. */
  exitSummary(redact: (text: string) => string): string {
    const lines = redact(this.errorOutput)
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && !STACK_FRAME.test(line));
    const output = lines.length ? `its last output: ${lines.slice(-8).join(" | ").slice(-1000)}` : undefined;
    return [this.ending, output].filter(Boolean).join("; ");
  }

  async start(): Promise<void> {
    const { command, args, env, cwd, graceS } = this.command;
    const child = spawn(command, args, { env, cwd, detached: POSIX, windowsHide: true });
    await once(child, "spawn").catch((error: unknown) => {
      throw codeOf(error) === "ENOENT"
        ? new Error(`there is no program "${command}"${cwd ? ` to run in ${cwd}` : ""}`)
        : error;
    });
    this.child = child;
    const watchdog = POSIX
      ? spawn("/bin/sh", ["-c", WATCHDOG, `${child.pid}`, `${graceS}`], {
          detached: true,
          stdio: ["pipe", "ignore", "ignore"],
        })
      : undefined;
    watchdog?.on("error", (error) => this.onerror?.(error));
    child.stdin.on("error", (error) => this.onerror?.(error));
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.receive(chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.errorOutput = (this.errorOutput + chunk).slice(-8000);
    });
    child.on("exit", (status, signal) => {
      this.ending ??= signal ? `the server was ended by ${signal}` : `the server exited with status ${status}`;
      this.kill();
      watchdog?.kill("SIGKILL");
    });
    this.ended = once(child, "close").then(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // Parallel calls leave in one write. Otherwise a busy machine may let the server finish each before it gets the next.
    const input = this.child?.stdin;
    input?.cork();
    input?.write(`${JSON.stringify(message)}\n`);
    process.nextTick(() => input?.uncork());
  }

  /** Ends the server as MCP asks: by closing its input, then by SIGTERM, then by SIGKILL. Its callers are told `reason`. */
  async close(reason?: string): Promise<void> {
    const endsWithin = (ms: number): Promise<boolean> =>
      Promise.race([this.ended.then(() => true), sleep(ms, false, { ref: false })]);
    this.ending ??= reason;
    this.child?.stdin.end();
    if (await endsWithin(500)) return;
    this.kill("SIGTERM");
    if (await endsWithin(this.command.graceS * 1000)) return;
    this.kill();
    await endsWithin(500);
  }

  private kill(signal: NodeJS.Signals = "SIGKILL"): void {
    try {
      if (this.child?.pid) process.kill(POSIX ? -this.child.pid : this.child.pid, signal);
    } catch {
      // It has ended already.
    }
  }

  private receive(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.pending + lines[0];
    this.pending = lines.pop() ?? "";
    if (this.pending.length > LIMITS.replyBytes) {
      this.pending = "";
      void this.close(`the server sent a reply past the limit of ${LIMITS.replyBytes} bytes`);
    }
    for (const line of lines) {
      const message = parseMessage(line);
      if (message) this.onmessage?.(message);
    }
  }
}

/** Many servers also log to standard output; those lines are passed over. */
function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) && value.jsonrpc === "2.0" ? (value as JSONRPCMessage) : undefined;
  } catch {
    return undefined;
  }
}

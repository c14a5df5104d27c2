import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../input/errors.js";
import { endingOf, LastOutput } from "../../system/last-output.js";

export interface ChildCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  /** How long it has to end by itself after SIGTERM, before it is killed. */
  graceS: number;
  /** Its `{{tmp}}`, which is removed if we are killed. */
  tmp?: string;
}

/** The time for a server that may be in the middle of saving what has to be kept. */
export const SAVING_GRACE_S = 5;

const POSIX = process.platform !== "win32";

/** Ends a process group once our end of the pipe closes, which also happens when we are killed. */
const WATCHDOG = 'read _; sleep 0.5; kill -TERM "-$0" && sleep "$1" && kill -9 "-$0"; [ -z "$2" ] || rm -rf "$2"';

const HOW_TO_GET: Record<string, string> = {
  uvx: "; it comes with uv: `pip install uv`, or see https://docs.astral.sh/uv",
  npx: "; it comes with Node.js",
};

/**
 * A server that we start, in a process group of its own: Ctrl-C leaves it up for the clean-up, and ending the group
 * ends whatever the server started too.
 */
export class ServerProcess {
  readonly output = new LastOutput();
  /** How it ended, once it has. */
  ending?: string;
  child?: ChildProcessWithoutNullStreams;
  ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly command: ChildCommand) {}

  async start(): Promise<ChildProcessWithoutNullStreams> {
    const { command, args, env, cwd, graceS, tmp = "" } = this.command;
    const child = spawn(command, args, { env, cwd, detached: POSIX, windowsHide: true });
    await once(child, "spawn").catch((error: unknown) => {
      const rest = Object.hasOwn(HOW_TO_GET, command) ? HOW_TO_GET[command] : cwd ? ` to run in ${cwd}` : "";
      throw codeOf(error) === "ENOENT" ? new Error(`there is no program "${command}"${rest}`) : error;
    });
    this.child = child;
    const watchdog = POSIX
      ? spawn("/bin/sh", ["-c", WATCHDOG, `${child.pid}`, `${graceS}`, tmp], {
          detached: true,
          stdio: ["pipe", "ignore", "ignore"],
        })
      : undefined;
    // A call to a server that has ended fails by the closed connection.
    for (const emitter of [watchdog, child.stdin]) emitter?.on("error", () => {});
    child.stdout.setEncoding("utf8");
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => this.output.add(chunk));
    child.on("exit", (status, signal) => {
      this.ending ??= `the server ${endingOf(status, signal)}`;
      this.kill();
      watchdog?.kill("SIGKILL");
    });
    this.ended = once(child, "close");
    return child;
  }

  /** Ends the server as MCP asks: by closing its input, then by SIGTERM, then by SIGKILL. Its callers are told `reason`. */
  async stop(reason?: string, graceS = this.command.graceS): Promise<void> {
    this.ending ??= reason;
    this.child?.stdin.end();
    if (await this.endsWithin(500)) return;
    this.kill("SIGTERM");
    if (!(await this.endsWithin(graceS * 1000))) await this.destroy();
  }

  /** Ends the server at once, with no chance to save. */
  async destroy(): Promise<void> {
    this.kill();
    await this.endsWithin(500);
  }

  private endsWithin(ms: number): Promise<boolean> {
    return Promise.race([this.ended.then(() => true), sleep(ms, false, { ref: false })]);
  }

  private kill(signal: NodeJS.Signals = "SIGKILL"): void {
    try {
      if (this.child?.pid) process.kill(POSIX ? -this.child.pid : this.child.pid, signal);
    } catch {
      // It has ended already.
    }
  }
}

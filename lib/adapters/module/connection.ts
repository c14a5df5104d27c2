import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Secrets } from "../../config/secret.js";
import { ConnectionError, UnreadableReply } from "../../contract/adapter.js";
import type { Arguments, Ending } from "../../contract/history.js";
import { type OperationName, operationOf } from "../../contract/operations/index.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { endingOf, LastOutput } from "../../system/last-output.js";
import { packagePath } from "../../system/package.js";
import { excerpt } from "../../system/plain-text.js";
import { revealAll } from "../connect-schema.js";
import { Lifecycle } from "../lifecycle.js";
import { toolsOf } from "../methods.js";
import { lineOf, type Target } from "../profile.js";
import type { ToolServer } from "../tool-adapter.js";
import { replyProblem } from "./check-reply.js";
import { CLOSE_MS, type HostMessage, type HostRequest } from "./protocol.js";

/** One life of the process that hosts a module. */
interface Host {
  child: ChildProcess;
  methods: OperationName[];
  request(name: OperationName, args: Arguments): Promise<HostMessage>;
}

/**
 * A user's module as a server of tools. It runs in a process of its own, so that its output cannot mix with ours,
 * and so that a crash, an endless loop or an open handle costs one attempt and not the run.
 */
export function connectModule(target: Target, secrets: Secrets, life = new Lifecycle()): ToolServer {
  const { module = "", cwd = ".", env = {} } = target.connect;
  const file = resolve(cwd, module);
  const shown = relative(".", file);
  const stopped = new WeakSet<ChildProcess>();
  let host: Promise<Host> | undefined;

  async function start(): Promise<Host> {
    if (!existsSync(file)) throw new UsageError(`${lineOf(target, "connect.module")}: there is no module ${shown}`);
    const folder = life.tmp();
    const given = await revealAll(env, secrets, (name) => (name === "tmp" ? folder : undefined));
    const child = fork(packagePath("dist/lib/adapters/module/host.js"), [file, folder], {
      ...{ cwd, execArgv: [], env: { ...process.env, ...given } },
      // Ctrl-C must leave it up for the clean-up.
      ...{ detached: process.platform !== "win32", stdio: ["ignore", 2, "pipe", "ipc"] },
    });
    const output = new LastOutput();
    child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
      output.add(chunk);
      process.stderr.write(chunk);
    });
    const waiting = new Map<number, (message: HostMessage | Error) => void>();
    child.on("message", (message: HostMessage) => waiting.get(message.id)?.(secrets.redact(message)));
    child.on("error", () => {});
    child.on("exit", (status, signal) => {
      for (const settle of waiting.values()) settle(new ConnectionError(endingOf(status, signal), "unknown"));
    });

    const messageFor = (id: number, seconds: number): Promise<HostMessage> =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(
          () => settle(new ConnectionError(`gave no reply within ${seconds} s`, "timeout")),
          seconds * 1000,
        );
        function settle(message: HostMessage | Error): void {
          clearTimeout(timer);
          waiting.delete(id);
          if (message instanceof Error) reject(message);
          else resolve(message);
        }
        waiting.set(id, settle);
      });

    // A library may have to load a model first.
    const { methods, problem } = await messageFor(
      0,
      target.connect.start_timeout_s ?? Math.max(target.timeout_s, 60),
    ).catch((error: unknown): HostMessage => ({ id: 0, problem: `${messageOf(error)} at its start` }));
    if (!methods) {
      child.kill("SIGKILL");
      throw new UsageError(`the module ${shown} ${excerpt(`${problem}`, 500)}`);
    }
    child.on("exit", (status, signal) => {
      if (stopped.has(child)) return;
      life.crashed(output.after(`the module ${endingOf(status, signal)}`, secrets.redact));
      host = undefined;
    });
    let last = 0;
    function request(name: OperationName, args: Arguments): Promise<HostMessage> {
      child.send({ id: ++last, name, args } satisfies HostRequest);
      return messageFor(last, target.timeout_s);
    }
    return { child, methods, request };
  }

  const running = (): Promise<Host> => (host ??= start());

  async function stop(started?: Promise<Host>, how?: Ending): Promise<void> {
    const child = (await started?.catch(() => {}))?.child;
    if (!child || child.exitCode !== null || child.signalCode) return;
    stopped.add(child);
    const timer = setTimeout(() => child.kill("SIGKILL"), CLOSE_MS + 500);
    // The module leads a process group, so that whatever it started is killed with it.
    if (how === "kill" && child.pid) process.kill(process.platform === "win32" ? child.pid : -child.pid, "SIGKILL");
    else if (child.connected) child.disconnect();
    await once(child, "exit").finally(() => clearTimeout(timer));
    // A process that the module started may still hold the pipe.
    child.stderr?.destroy();
  }

  /** Whoever calls meanwhile waits for `ending`, and gets a new process. */
  function startAfter(ending: Promise<void>): Promise<void> {
    host = ending.then(start);
    host.catch(() => (host = undefined));
    return ending;
  }

  return {
    // A method has no schema to show whether it takes tags or metadata, so only the profile can say so.
    listTools: async () => toolsOf((await running()).methods, (extension) => target.capabilities[extension] === true),
    async call(tool, args) {
      const name = operationOf(tool.name) as OperationName;
      const { reply = {}, problem = replyProblem(target, name, args, reply) } = await (await running())
        .request(name, args)
        .catch((error: ConnectionError) => {
          throw new ConnectionError(`${name} of ${shown} ${error.message}`, error.fate);
        });
      if (problem) throw new UnreadableReply(`${shown}: the reply of ${name} has the wrong shape: ${problem}`);
      return reply;
    },
    life,
    renew: () => startAfter(life.renew(() => stop(host))),
    end: (how) => startAfter(stop(host, how)),
    another: (store) => connectModule(target, secrets, new Lifecycle(store === "same" ? life.tmp() : undefined)),
    async close() {
      await stop(host);
      life.discard();
    },
  };
}

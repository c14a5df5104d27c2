import {
  Client,
  ProtocolError,
  SdkErrorCode,
  SdkHttpError,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import type { Secrets } from "../../config/secret.js";
import { ConnectionError } from "../../contract/adapter.js";
import type { Busy } from "../../contract/history.js";
import { codeOf, messageOf } from "../../input/errors.js";
import { giveNotice } from "../../system/notices.js";
import { VERSION } from "../../system/package.js";
import { saysBusy } from "../availability.js";
import { isStarted } from "../connect-schema.js";
import type { Lifecycle } from "../lifecycle.js";
import type { Target } from "../profile.js";
import { ChildTransport, isBuried } from "./child-transport.js";
import { commandOf, isInstaller } from "./command.js";
import { httpTransports } from "./http.js";
import { freePort, startListening } from "./listening.js";
import { ServerProcess } from "./server-process.js";

/** One life of a connection: a process, or a session with an HTTP server. */
export interface Link {
  client: Client;
  transport: Transport;
  /** The server, if we started it. */
  server?: ServerProcess;
}

/** How long a server may take to answer first, unless its profile says otherwise. */
const START_S = { remote: 15, started: 20, downloaded: 300 };
const NOTICE_AFTER_MS = 5000;

interface Way {
  transport: "stdio" | "http" | "sse";
  /** The stateless revision has no `initialize` handshake. */
  stateless?: boolean;
}

/** The handshake comes first, so that nearly every stdio server is started once and none is waited for. */
function waysTo({ connect }: Target): Way[] {
  if (!connect.url) return [{ transport: "stdio" }, { transport: "stdio", stateless: true }];
  const ways: Way[] = [{ transport: "http" }, { transport: "http", stateless: true }, { transport: "sse" }];
  return ways.filter(({ transport }) => transport === (connect.transport ?? transport));
}

export const httpStatusOf = (error: unknown): number | undefined =>
  error instanceof SdkHttpError || error instanceof ConnectionError
    ? error.status
    : error instanceof UnauthorizedError
      ? 401
      : undefined;

/** The pause to make, if a failure says "not now". */
export const busyOf = (error: unknown): Busy | undefined =>
  error instanceof ConnectionError ? error.busy : error instanceof ProtocolError ? saysBusy(error.message) : undefined;

/** Whether the server is there but speaks otherwise. Silence, a network fault or a refused key is the same every way. */
function suggestsAnotherWay(error: unknown): boolean {
  const status = httpStatusOf(error);
  if (busyOf(error) || isBuried(error)) return false;
  if (status !== undefined) return [400, 404, 405, 406, 415, 426].includes(status);
  const answered = typeof (error as { code?: unknown }).code === "number";
  return (
    answered || codeOf(error) === SdkErrorCode.ClientHttpUnexpectedContent || /protocol version/i.test(messageOf(error))
  );
}

/** A failure in words, with what a server that we started said last. */
export function explain(error: unknown, { transport, server }: Partial<Link>, secrets: Secrets): string {
  const status = httpStatusOf(error);
  const hint = status === 401 || status === 403 ? " (check connect.auth and connect.headers)" : "";
  const text = secrets
    .redact(`${status ? `HTTP ${status}: ` : ""}${messageOf(error)}`)
    .replace(/\s+/g, " ")
    .slice(0, 300);
  const unanswered = isBuried(error) || codeOf(error) === SdkErrorCode.RequestTimeout;
  const stray = unanswered && transport instanceof ChildTransport && transport.strayOutput(secrets.redact);
  return [
    `${text}${hint}`,
    stray && `its stdout holds text that is not MCP, and logs belong on stderr: ${stray}`,
    server?.output.after(server.ending, secrets.redact),
  ]
    .filter(Boolean)
    .join("; ");
}

/** Returns a function that opens a link. It tries each transport and protocol era, and remembers the one that worked. */
export async function connector(target: Target, secrets: Secrets, life: Lifecycle): Promise<() => Promise<Link>> {
  const { connect, name } = target;
  const http = connect.url ? await httpTransports(connect, secrets) : undefined;
  let ways = waysTo(target);

  async function open(way: Way): Promise<Link | { error: unknown; message: string }> {
    const port = http && isStarted(connect) ? await freePort() : undefined;
    const command = isStarted(connect) ? await commandOf(target, secrets, life, port) : undefined;
    const usual = !command
      ? Math.min(START_S.remote, target.timeout_s)
      : isInstaller(command)
        ? START_S.downloaded
        : START_S.started;
    const timeout = (connect.start_timeout_s ?? usual) * 1000;
    const server = command && new ServerProcess(command);
    const transport =
      http?.(way.transport === "sse" ? "sse" : "http", port) ?? new ChildTransport(server as ServerProcess);
    const mode = way.stateless ? { pin: "2026-07-28" } : "legacy";
    const client = new Client({ name: "brainproof", version: VERSION }, { versionNegotiation: { mode } });
    const why = command && isInstaller(command) ? ", which may have to be downloaded" : "";
    const notice = setTimeout(
      () => giveNotice(`Waiting up to ${timeout / 1000} s for ${name}${why}.`),
      NOTICE_AFTER_MS,
    );
    try {
      if (server && port)
        await startListening(server, new URL(`${connect.url}`.replace("{{port}}", `${port}`)), timeout);
      await client.connect(transport, { timeout });
      return { client, transport, server };
    } catch (error) {
      await transport.close().catch(() => {});
      await server?.stop();
      const isSilent = codeOf(error) === SdkErrorCode.RequestTimeout;
      const step = isSilent
        ? `; check that it speaks MCP, or raise connect.start_timeout_s (now ${timeout / 1000}; --start-timeout for init)`
        : "";
      return { error, message: `cannot reach ${name}: ${explain(error, { transport, server }, secrets)}${step}` };
    } finally {
      clearTimeout(notice);
    }
  }

  return async () => {
    let first: ConnectionError | undefined;
    for (const way of ways) {
      const opened = await open(way);
      if ("client" in opened) {
        ways = [way];
        return opened;
      }
      if (first) continue;
      const { error, message } = opened;
      first = new ConnectionError(message, "unavailable", httpStatusOf(error), busyOf(error));
      if (!suggestsAnotherWay(error)) break;
    }
    throw first;
  };
}

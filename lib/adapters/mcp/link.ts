import { Client, SdkErrorCode, SdkHttpError, type Transport, UnauthorizedError } from "@modelcontextprotocol/client";
import type { Secrets } from "../../config/secret.js";
import { ConnectionError } from "../../contract/adapter.js";
import { codeOf, messageOf } from "../../input/errors.js";
import { VERSION } from "../../system/package.js";
import type { Target } from "../profile.js";
import { ChildTransport } from "./child-transport.js";
import { commandOf } from "./command.js";
import { httpTransports } from "./http.js";

/** One life of a connection: a process, or a session with an HTTP server. */
export interface Link {
  client: Client;
  transport: Transport;
}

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
  error instanceof SdkHttpError ? error.status : error instanceof UnauthorizedError ? 401 : undefined;

/** Whether the server is there but speaks otherwise. Silence, a network fault or a refused key is the same every way. */
function suggestsAnotherWay(error: unknown): boolean {
  const status = httpStatusOf(error);
  if (status !== undefined) return [400, 404, 405, 406, 415, 426].includes(status);
  const answered = typeof (error as { code?: unknown }).code === "number";
  return (
    answered || codeOf(error) === SdkErrorCode.ClientHttpUnexpectedContent || /protocol version/i.test(messageOf(error))
  );
}

/** A failure in words, with what a server that we started said last. */
export function explain(error: unknown, transport: Transport | undefined, secrets: Secrets): string {
  const status = httpStatusOf(error);
  const hint = status === 401 || status === 403 ? " (check connect.auth and connect.headers)" : "";
  const text = secrets
    .redact(`${status ? `HTTP ${status}: ` : ""}${messageOf(error)}`)
    .replace(/\s+/g, " ")
    .slice(0, 300);
  const summary = transport instanceof ChildTransport ? transport.exitSummary(secrets.redact) : "";
  return `${text}${hint}${summary && `; ${summary}`}`;
}

/** Returns a function that opens a link. It tries each transport and protocol era, and remembers the one that worked. */
export async function connector(target: Target, secrets: Secrets, tmp: () => string): Promise<() => Promise<Link>> {
  const command = target.connect.url ? undefined : await commandOf(target, secrets, tmp);
  const http = command ? undefined : await httpTransports(target.connect, secrets);
  // A package may have to be downloaded before it answers.
  const timeout = Math.max(target.timeout_s, command ? 60 : 0) * 1000;
  let ways = waysTo(target);

  return async () => {
    let first: ConnectionError | undefined;
    for (const way of ways) {
      const transport = command ? new ChildTransport(command) : http?.(way.transport === "sse" ? "sse" : "http");
      if (!transport) break;
      const mode = way.stateless ? { pin: "2026-07-28" } : "legacy";
      const client = new Client({ name: "brainproof", version: VERSION }, { versionNegotiation: { mode } });
      try {
        await client.connect(transport, { timeout });
        ways = [way];
        return { client, transport };
      } catch (error) {
        await transport.close().catch(() => {});
        if (first) continue;
        first = new ConnectionError(
          `cannot reach ${target.name}: ${explain(error, transport, secrets)}`,
          "unavailable",
          httpStatusOf(error),
        );
        if (!suggestsAnotherWay(error)) break;
      }
    }
    throw first;
  };
}

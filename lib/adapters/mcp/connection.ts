import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Tool as McpTool,
  ProtocolError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import pRetry, { type RetryContext } from "p-retry";
import type { Secrets } from "../../config/secret.js";
import { ConnectionError, type Tool } from "../../contract/adapter.js";
import type { Arguments } from "../../contract/history.js";
import type { Reply } from "../../contract/reply.js";
import { codeOf, messageOf } from "../../input/errors.js";
import type { Target } from "../profile.js";
import type { CallOptions, ToolServer } from "../tool-adapter.js";
import { ChildTransport } from "./child-transport.js";
import { connector, explain, httpStatusOf, type Link } from "./link.js";

const MAX_TOOL_PAGES = 200;

/** Whether a failed request is known not to have reached the tool. */
function notDelivered(error: unknown): boolean {
  const status = httpStatusOf(error);
  const refused = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", SdkErrorCode.NotConnected].includes(codeOf(error) ?? "");
  return refused || [401, 403, 429].includes(status ?? 0) || sessionExpired(error);
}

/** The specification says 404; servers built on older SDK examples say 400. */
const sessionExpired = (error: unknown): boolean =>
  httpStatusOf(error) === 404 || (httpStatusOf(error) === 400 && /session|not initialized/i.test(messageOf(error)));

class McpConnection implements ToolServer {
  private openLink?: Promise<() => Promise<Link>>;
  private link?: Promise<Link>;
  private readonly open = new Set<Link>();
  private deaths = 0;
  private closed = false;
  private tmp?: string;

  constructor(
    private readonly target: Target,
    private readonly secrets: Secrets,
  ) {}

  restarts(): number {
    return this.deaths;
  }

  async listTools(): Promise<Tool[]> {
    const { client, transport } = await this.connected();
    const tools = new Map<string, Tool>();
    const cursors = new Set<string>();
    let cursor: string | undefined;
    do {
      const page = await client
        .request({ method: "tools/list", params: cursor ? { cursor } : {} }, { timeout: this.target.timeout_s * 1000 })
        .catch((error: unknown) => {
          throw new ConnectionError(
            `${this.target.name} did not list its tools: ${explain(error, transport, this.secrets)}`,
          );
        });
      for (const { name, description, inputSchema, annotations } of page.tools) {
        tools.set(name, { name, description, inputSchema, annotations });
      }
      cursor = page.nextCursor || undefined;
      if (cursor && (cursors.has(cursor) || cursors.size >= MAX_TOOL_PAGES)) {
        const fault = cursors.has(cursor) ? "repeats its cursor" : `goes on past ${MAX_TOOL_PAGES} pages`;
        throw new ConnectionError(`${this.target.name} never finishes its tool list: tools/list ${fault}`);
      }
      if (cursor) cursors.add(cursor);
    } while (cursor);
    return this.secrets.redact([...tools.values()]);
  }

  call(tool: Tool, args: Arguments, { repeatable, signal }: CallOptions): Promise<Reply> {
    const shouldRetry = async ({ error, attemptNumber }: RetryContext): Promise<boolean> => {
      if (!this.target.connect.url || !(error instanceof ConnectionError)) return false;
      const { status } = error;
      const safe = error.fate === "unavailable" || (repeatable && error.fate !== "timeout");
      return (
        safe &&
        ![401, 403].includes(status ?? 0) &&
        sleep(status === 429 ? 150 * 3 ** attemptNumber : 0, true, { signal })
      );
    };
    const backoff = { retries: 3, minTimeout: 35, factor: 3, randomize: true };
    return pRetry(() => this.callOnce(tool, args, signal), { ...backoff, shouldRetry });
  }

  private async callOnce(tool: Tool, args: Arguments, signal?: AbortSignal): Promise<Reply> {
    const pending = this.connected();
    const link = await pending;
    try {
      const options = { timeout: this.target.timeout_s * 1000, signal, toolDefinition: tool as McpTool };
      const { content, structuredContent, isError } = await link.client.callTool(
        { name: tool.name, arguments: args },
        options,
      );
      return this.secrets.redact({ content, structuredContent, isError } as Reply);
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof ProtocolError)
        return {
          isError: true,
          code: cause.code,
          content: [{ type: "text", text: this.secrets.redact(cause.message) }],
        };
      const timedOut = codeOf(cause) === SdkErrorCode.RequestTimeout;
      if (timedOut) await this.endIfHung(link);
      // Calls still under way keep the old link; it is closed with the connection.
      if (sessionExpired(cause) && this.link === pending) this.link = undefined;
      const fate = timedOut ? "timeout" : notDelivered(cause) ? "unavailable" : "unknown";
      throw new ConnectionError(
        `${tool.name} got no reply: ${explain(cause, link.transport, this.secrets)}`,
        fate,
        httpStatusOf(cause),
      );
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.link?.catch(() => {});
    for (const { client, transport } of this.open) {
      if (transport instanceof StreamableHTTPClientTransport) {
        await Promise.race([transport.terminateSession().catch(() => {}), sleep(1000, undefined, { ref: false })]);
      }
      await client.close().catch(() => {});
    }
    if (this.tmp) rmSync(this.tmp, { recursive: true, force: true });
  }

  private connected(): Promise<Link> {
    if (this.closed) return Promise.reject(new ConnectionError(`the connection to ${this.target.name} is closed`));
    if (this.link) return this.link;
    const forget = (): void => {
      if (this.link === pending) this.link = undefined;
    };
    const pending: Promise<Link> = this.establish(forget);
    pending.catch(forget);
    this.link = pending;
    return pending;
  }

  private async establish(forget: () => void): Promise<Link> {
    this.openLink ??= connector(
      this.target,
      this.secrets,
      () => (this.tmp ??= mkdtempSync(join(tmpdir(), "brainproof-"))),
    );
    try {
      const link = await (await this.openLink)();
      this.open.add(link);
      link.client.onclose = (): void => {
        forget();
        this.open.delete(link);
        if (link.transport instanceof ChildTransport) this.deaths++;
      };
      // A legacy SSE session ends with its stream, and nothing sent after that is answered.
      link.client.onerror = (error): void => {
        if (error.message.startsWith("SSE error")) void link.client.close().catch(() => {});
      };
      return link;
    } catch (error) {
      // A secret that could not be read may be readable the next time.
      if (!(error instanceof ConnectionError)) this.openLink = undefined;
      throw error;
    }
  }

  /** One slow call is no reason to restart a server that others are using; silence to a second request is. */
  private async endIfHung({ client, transport }: Link): Promise<void> {
    if (!(transport instanceof ChildTransport)) return;
    const timeout = Math.min(this.target.timeout_s, 5) * 1000;
    const hung = await client.request({ method: "tools/list" }, { timeout }).then(
      () => false,
      (error: unknown) => codeOf(error) === SdkErrorCode.RequestTimeout,
    );
    if (!hung) return;
    await transport.close("the server hung and was ended");
  }
}

export const connect = (target: Target, secrets: Secrets): ToolServer => new McpConnection(target, secrets);

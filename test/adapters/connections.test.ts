import { createHash, createHmac, randomUUID } from "node:crypto";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { afterEach, describe, expect, test, vi } from "vitest";
import { openIndex } from "../../lib/brain/document-index.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import { brainServer } from "../../lib/brain/server.js";
import { serveLoopback } from "../../lib/system/loopback.js";
import { packagePath } from "../../lib/system/package.js";
import { statelessServer } from "../fixtures/servers/stateless.mjs";
import { answer, forward, serveHttp } from "../support/http.js";
import { isAlive, moodyTarget } from "../support/processes.js";
import { caseFile, closing, runOnce, smallCase, testBrain, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

afterEach(() => vi.unstubAllEnvs());

const noDocuments = () => caseFile({ script: [{ search: "{{canary}}", expect: { empty: true } }] });
const runSmall = (connect, options = {}) =>
  runOnce({ cases: [smallCase()], target: yamlFile({ connect }), ...options });

/** The reference brain behind `guard`, which answers a request itself by returning something. */
async function guarded(guard) {
  const brain = await testBrain();
  const { url } = await serveHttp(async (request, response, body) => {
    const pass = () => forward(brain.url, request, body);
    const own = await guard({ request, response, body, pass });
    if (!response.destroyed && !response.headersSent) answer(response, own ?? (await pass()));
  });
  return { url, brain };
}

describe("transports and revisions", () => {
  test("Streamable HTTP with sessions and event streams; an expired session is renewed, and the last one is ended", async () => {
    const brain = referenceBrain(openIndex());
    const sessions = new Map();
    const seen = { started: 0, ended: 0 };
    const { url } = await serveHttp(async (request, response, body) => {
      const id = request.headers["mcp-session-id"];
      if (body.includes("brain_search") && seen.started === 1) sessions.clear();
      if (id && !sessions.has(id)) return answer(response, { status: 404 });
      if (request.method === "DELETE") seen.ended++;
      const onsessioninitialized = (each) => sessions.set(each, transport) && seen.started++;
      const transport =
        sessions.get(id) ?? new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      if (!id) await brainServer(brain).connect(transport);
      return transport.handleRequest(request, response, body ? JSON.parse(body) : undefined);
    });
    expect((await runSmall({ url })).first).toMatchObject({ outcome: "pass", attempt: 1 });
    expect(seen).toEqual({ started: 2, ended: 1 });
  });

  test.each([undefined, "sse"])("legacy SSE, with transport: %s", async (named) => {
    const brain = referenceBrain(openIndex());
    let transport: SSEServerTransport;
    const { url } = await serveHttp(async (request, response, body) => {
      if (request.url.startsWith("/messages")) return transport.handlePostMessage(request, response, JSON.parse(body));
      if (request.method !== "GET") return answer(response, { status: 405 });
      transport = new SSEServerTransport("/messages", response);
      return brainServer(brain).connect(transport);
    });
    expect((await runSmall({ url, transport: named })).first.outcome).toBe("pass");
  });

  test.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])("revision %s", async (revision) => {
    const versions = new Set();
    const { url } = await guarded(({ request, body }) => {
      const { id, method } = JSON.parse(body || "{}");
      if (method === "tools/call") versions.add(request.headers["mcp-protocol-version"]);
      const result = {
        protocolVersion: revision,
        capabilities: { tools: {} },
        serverInfo: { name: "old", version: "1" },
      };
      return method === "initialize" ? { text: { jsonrpc: "2.0", id, result } } : undefined;
    });
    expect((await runSmall({ url })).first.outcome).toBe("pass");
    expect([...versions]).toEqual([revision]);
  });

  test("revision 2026-07-28 alone, over HTTP and over stdio", async () => {
    const { origin } = await closing(serveLoopback(createMcpHandler(statelessServer, { legacy: "reject" }).fetch, 0));
    for (const connect of [
      { url: origin },
      { command: process.execPath, args: [packagePath("test/fixtures/servers/stateless.mjs")] },
    ]) {
      expect((await runSmall(connect, { cases: [noDocuments()] })).first.outcome).toBe("pass");
    }
  });

  test("a tool list is read to its last page", async () => {
    const list = (cursor = "0", tools) => ({
      tools: [tools[cursor]],
      nextCursor: cursor < 2 ? `${+cursor + 1}` : undefined,
    });
    const { url } = await serveTools({ a() {}, b() {}, brain_search: () => ({ results: [] }) }, list);
    expect((await runOnce({ cases: [noDocuments()], target: url })).first.outcome).toBe("pass");
  });

  test("a tool list that repeats its cursor for ever is a clear error", async () => {
    const { url } = await serveTools({}, () => ({ tools: [], nextCursor: "again" }));
    await expect(runOnce({ target: url })).rejects.toThrow(
      "never finishes its tool list: tools/list repeats its cursor",
    );
  });
});

describe("authorisation", () => {
  test("a bearer token and headers", async () => {
    const { url } = await guarded(({ request: { headers } }) =>
      headers.authorization === "Bearer right-token" &&
      headers["x-api-key"] === "right-key" &&
      headers["x-team"] === "blue"
        ? undefined
        : { status: 401 },
    );
    const connect = {
      url,
      auth: { bearer: { env: "TOKEN" } },
      headers: { "x-api-key": { env: "KEY" }, "x-team": "blue" },
    };
    await expect(runSmall(connect)).rejects.toThrow("the environment variable KEY is not set");
    vi.stubEnv("KEY", "right-key");
    vi.stubEnv("TOKEN", "wrong-token");
    await expect(runSmall(connect)).rejects.toThrow(/^cannot reach file: HTTP 401.*check connect\.auth/);
    vi.stubEnv("TOKEN", "right-token");
    expect((await runSmall(connect)).first.outcome).toBe("pass");
  });

  test("a secret from Secrets Manager", async () => {
    const manager = await serveHttp((_, response, body) =>
      answer(response, { text: { SecretString: JSON.stringify({ token: `for-${JSON.parse(body).SecretId}` }) } }),
    );
    vi.stubEnv("AWS_ENDPOINT_URL", manager.url);
    const { url } = await guarded(({ request }) =>
      request.headers.authorization === "Bearer for-brain" ? undefined : { status: 401 },
    );
    expect((await runSmall({ url, auth: { bearer: { aws_secret: "brain", key: "token" } } })).first.outcome).toBe(
      "pass",
    );
  });

  test("OAuth client credentials: an expired token is replaced, and only the named issuer is given the secret", async () => {
    const issued = [];
    const issuer = await serveHttp((request, response, body) => {
      if (request.url !== "/token") {
        const endpoints = { authorization_endpoint: `${issuer.url}/authorize`, token_endpoint: `${issuer.url}/token` };
        return answer(response, { text: { issuer: issuer.url, ...endpoints, response_types_supported: ["code"] } });
      }
      const valid =
        request.headers.authorization === `Basic ${btoa("tester:client-secret")}` &&
        body.includes("client_credentials");
      issued.push(valid && `token-number-${issued.length}`);
      return answer(response, { text: { access_token: issued.at(-1), token_type: "Bearer" } });
    });
    const { url } = await guarded(({ request, body }) => {
      if (request.url.startsWith("/.well-known"))
        return { text: { resource: url, authorization_servers: [issuer.url] } };
      const expired = body.includes("brain_search") && issued.length === 1;
      return request.headers.authorization === `Bearer ${issued.at(-1)}` && !expired ? undefined : { status: 401 };
    });
    vi.stubEnv("SECRET", "client-secret");
    const oauth = { client_id: "tester", client_secret: { env: "SECRET" } };
    await expect(runSmall({ url, auth: { oauth: { ...oauth, issuer: `${url}/another` } } })).rejects.toThrow(
      "cannot reach",
    );
    expect(issued).toEqual([]);
    expect((await runSmall({ url, auth: { oauth: { ...oauth, issuer: issuer.url } } })).first.outcome).toBe("pass");
    expect(issued).toEqual(["token-number-0", "token-number-1"]);
  });

  test.each(["issuer", "token_url"])("OAuth behind a gateway that describes nothing, by %s", async (key) => {
    const audiences = [];
    const issuer = await serveHttp((request, response, body) => {
      const endpoints = { authorization_endpoint: `${issuer.url}/authorize`, token_endpoint: `${issuer.url}/token` };
      if (request.url !== "/token")
        return answer(response, { text: { issuer: issuer.url, ...endpoints, response_types_supported: ["code"] } });
      audiences.push(new URLSearchParams(body).get("audience"));
      return answer(response, { text: { access_token: "gateway-token", token_type: "Bearer" } });
    });
    const { url } = await guarded(({ request }) =>
      request.headers.authorization === "Bearer gateway-token" ? undefined : { status: 401 },
    );
    vi.stubEnv("SECRET", "client-secret");
    const place = key === "issuer" ? issuer.url : `${issuer.url}/token`;
    const oauth = { client_id: "tester", client_secret: { env: "SECRET" }, audience: "brain", [key]: place };
    expect([(await runSmall({ url, auth: { oauth } })).first.outcome, audiences]).toEqual(["pass", ["brain"]]);
  });

  test("SigV4, checked by computing the signature again", async () => {
    const sha = (text) => createHash("sha256").update(text).digest("hex");
    const hmac = (key, text) => createHmac("sha256", key).update(text).digest();
    const { url } = await guarded(({ request: { method, headers, url: path }, body }) => {
      const [, scope = "", signed = "", signature] =
        /Credential=testing\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(headers.authorization) ?? [];
      const canonical = [
        method,
        path,
        "",
        ...signed.split(";").map((name) => `${name}:${headers[name]}`),
        "",
        signed,
        sha(body),
      ].join("\n");
      const expected = hmac(
        scope.split("/").reduce(hmac, "AWS4testing"),
        ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha(canonical)].join("\n"),
      );
      return expected.toString("hex") === signature && scope.endsWith("/eu-west-1/lambda/aws4_request")
        ? undefined
        : { status: 403 };
    });
    await expect(runSmall({ url })).rejects.toThrow("HTTP 403");
    expect(
      (await runSmall({ url: `${url}/mcp`, auth: { sigv4: { service: "lambda", region: "eu-west-1" } } })).first
        .outcome,
    ).toBe("pass");
  });
});

describe("a write is sent again only when it is known not to have landed", () => {
  test.each([
    ["a 429 on a write", 1, "brain_ingest", () => ({ status: 429 })],
    ["a 500 on a read", 1, "brain_search", () => ({ status: 500 })],
    ["a 500 after a write", 2, "brain_ingest", ({ pass }) => pass().then(() => ({ status: 500 }))],
    [
      "a connection dropped after a write",
      2,
      "brain_ingest",
      ({ pass, response }) => pass().then(() => void response.destroy()),
    ],
    [
      "an event stream that breaks off",
      2,
      "brain_ingest",
      ({ response }) =>
        void response
          .writeHead(200, { "content-type": "text/event-stream" })
          .write(": hello\n\n", () => response.destroy()),
    ],
    ["a reply past the size limit", 2, "brain_ingest", () => ({ text: " ".repeat(11 * 1024 * 1024) })],
  ])("%s passes in attempt %i", async (_, attempt, tool, trouble) => {
    const troubles = [trouble];
    const { url, brain } = await guarded((context) =>
      context.body.includes(tool) ? troubles.pop()?.(context) : undefined,
    );
    expect((await runSmall({ url })).first).toMatchObject({ outcome: "pass", attempt });
    expect(brain.held()).toEqual([]);
  });
});

describe("a server that we start", () => {
  test.each(["crashes", "hangs", "floods"])("and that %s is started again, and the run goes on", async (mood) => {
    const { target, pids } = moodyTarget(mood, { timeout_s: mood === "hangs" ? 2 : 60 });
    expect((await runOnce({ cases: [smallCase()], reps: 6, concurrency: 3, target })).totals).toMatchObject({
      pass: 6,
    });
    expect(pids().map(isAlive)).toEqual([false, false]);
  });

  test("and that always crashes is an error with its last words, not the brain's failure", async () => {
    vi.stubEnv("KEY", "planted-secret-value");
    const { first } = await runOnce({
      cases: [smallCase()],
      target: moodyTarget("crashes-always", { env: { API_KEY: { env: "KEY" } } }).target,
    });
    expect(first).toMatchObject({ outcome: "error", cause: "infrastructure" });
    expect(first.reason).toContain("exited with status 7; its last output: out of cheese, with the key [secret]");
  });

  test("does not outlive the run, nor does its child", async () => {
    const { target, pids } = moodyTarget("clings");
    await runOnce({ cases: [smallCase()], target });
    expect(pids().map(isAlive)).toEqual([false, false]);
  });

  test("and that is not there, or dies at once, is one clear line", async () => {
    await expect(runSmall({ command: "no-such-program" })).rejects.toThrow(
      /^cannot reach file: there is no program "no-such-program"[^\n]*$/,
    );
    await expect(runSmall({ command: process.execPath, args: ["absent.js"] })).rejects.toThrow("Cannot find module");
    const args = ["-e", "console.error('bad config'); process.exit(2)"];
    await expect(runSmall({ command: process.execPath, args })).rejects.toThrow(
      /^cannot reach file: .*status 2; its last output: bad config$/,
    );
  });
});

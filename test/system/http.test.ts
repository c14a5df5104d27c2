import { gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { createFetch } from "../../lib/system/http.js";
import { answer, forward, serveHttp } from "../support/http.js";
import { runOnce, smallCase, testBrain } from "../support/runs.js";

afterEach(() => vi.unstubAllEnvs());

const packed = (response, text, status = 200) =>
  response.writeHead(status, { "content-type": "application/json", "content-encoding": "gzip" }).end(gzipSync(text));

test("a server that packs its replies passes", async () => {
  const brain = await testBrain();
  const { url } = await serveHttp(async (request, response, body) => {
    const { status, text } = await forward(brain.url, request, body);
    packed(response, text, status);
  });
  expect((await runOnce({ cases: [smallCase()], target: url })).first.outcome).toBe("pass");
});

test("a small reply that unpacks past the size limit is an error", async () => {
  const { url } = await serveHttp((_, response) => packed(response, " ".repeat(11 * 1024 * 1024)));
  await expect((await createFetch()(url)).text()).rejects.toThrow("past the limit");
});

test.each([
  ["", true],
  ["127.0.0.1", false],
])("with HTTP_PROXY, and NO_PROXY=%j, the proxy is used: %s", async (exempt, used) => {
  const brain = await testBrain();
  const asked = new Set();
  const proxy = await serveHttp(async (request, response, body) => {
    asked.add(request.url);
    answer(response, await forward(brain.url, request, body));
  });
  for (const [name, value] of Object.entries({
    HTTP_PROXY: proxy.url,
    NO_PROXY: exempt,
    http_proxy: undefined,
    no_proxy: undefined,
  }))
    vi.stubEnv(name, value);
  expect((await runOnce({ cases: [smallCase()], target: brain.url })).first.outcome).toBe("pass");
  expect([...asked]).toEqual(used ? [brain.url] : []);
});

test("a proxy with no scheme is refused by its variable's name", () => {
  vi.stubEnv("HTTP_PROXY", "127.0.0.1:8080");
  expect(createFetch).toThrow("HTTP_PROXY is not an address");
});

test("a redirect is not followed, so no header reaches another server", async () => {
  const { url } = await serveHttp((request, response) =>
    answer(response, request.url === "/" ? { status: 307, headers: { location: "/other" } } : {}),
  );
  expect((await createFetch()(url)).status).toBe(307);
});

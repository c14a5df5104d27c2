import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { createApi } from "../../lib/api/app.js";
import { OPERATIONS } from "../../lib/api/routes.js";
import { loadConfig } from "../../lib/config/load.js";
import { loadCatalog } from "../../lib/engine/catalog.js";
import { createLocalRunner } from "../../lib/engine/local-runner.js";
import { openLocalStore } from "../../lib/store/local/open.js";
import { testBrain } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const caseOf = (test_id, fields) =>
  stringify({
    schema_version: "1.1",
    test_id,
    repetitions: 1,
    documents: [{ id: "note", content: "The gate code of {{canary}} is kept in the red drawer." }],
    script: [{ fetch: "note" }],
    ...fields,
  });

/** A folder with two small cases, and settings whose default target is `url`. */
export const project = (url, settings = {}) =>
  scratch({
    "cases/A-1.yaml": caseOf("A-1", { category: "alpha" }),
    "cases/B-1.yaml": caseOf("B-1", { category: "beta", tags: ["slow"] }),
    "brainproof.yaml": stringify({
      cases: ["cases"],
      targets: { staging: { connect: { url }, index_wait_s: 0.1 } },
      run: { target: "staging" },
      ...settings,
    }),
  });

/** A brain's `change` that holds every write back until `open()`. `reached` resolves at the first. */
export function gate() {
  let open = () => {};
  let arrive = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const reached = new Promise((resolve) => {
    arrive = resolve;
  });
  const change = (healthy) => ({
    async ingest(args) {
      arrive();
      await opened;
      return healthy.ingest(args);
    },
  });
  return { change, open, reached };
}

/** Every reply in these tests must be one that its operation declares, with no field beyond its schema. */
function expectDeclared(method, url, status, body) {
  const fits = ({ path }) => new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}(\\?|$)`).test(url);
  const operation = OPERATIONS.find((each) => each.method === method && fits(each));
  if (!operation) return;
  if (status === (operation.status ?? 200)) expect(operation.reply.parse(body)).toEqual(body);
  else expect(["400", "413", "500", ...Object.keys(operation.others ?? {})]).toContain(`${status}`);
}

/** The API over a scratch store, the local runner and a brain. `client(options)` is another app on the same store. */
export async function testApi({ brain: change, settings } = {}) {
  const brain = await testBrain(change);
  const dir = project(brain.url, settings);
  const catalog = loadCatalog(loadConfig({ dir }));
  const store = openLocalStore(join(dir, "store"));
  const runner = createLocalRunner(store);
  onTestFinished(() => runner.close().then(() => store.close()));
  const faults = [];

  function client(options = {}) {
    const app = createApi({ store, runner, catalog, onFault: (error) => faults.push(error), ...options });
    async function send(method, path, body, headers) {
      const raw = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
      const reply = await app.request(path, { method, body: raw, headers });
      const bytes = Buffer.from(await reply.arrayBuffer());
      const parsed = reply.status === 206 ? undefined : JSON.parse(bytes.toString());
      expectDeclared(method, path, reply.status, parsed);
      return { status: reply.status, headers: reply.headers, body: parsed, bytes };
    }
    return {
      send,
      get: (path, headers?) => send("GET", path, undefined, headers),
      post: (path, body?, headers?) => send("POST", path, body, headers),
    };
  }

  const api = client();
  return {
    ...api,
    client,
    brain,
    catalog,
    dir,
    faults,
    runner,
    store,
    runCount: async () => (await store.listRuns()).items.length,
    /** Starts a run, waits for its end and returns its id. */
    async finished(body = {}) {
      const started = await api.post("/v1/runs", body);
      expect(started.status, started.body.error).toBe(202);
      return (await runner.watch(started.body.run_id)).run_id;
    },
    /** Every page of a list, as the items under `field`. */
    async pages(path, field) {
      const pages = [];
      for (let cursor = ""; cursor !== null; ) {
        const { body } = await api.get(`${path}&cursor=${cursor}`);
        pages.push(body[field]);
        cursor = body.next;
      }
      return pages;
    },
  };
}

// The mem0ai library is Python, so this adapter calls it through bridge.py, which uvx runs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const PACKAGES = ["--from", "mem0ai==2.2.1", "--with", "fastembed==0.9.1"];
const BRIDGE = fileURLToPath(new URL("bridge.py", import.meta.url));

async function startBridge(folder) {
  const python = spawn("uvx", [...PACKAGES, "python", BRIDGE, folder], { stdio: ["pipe", "pipe", "inherit"] });
  await once(python, "spawn").catch(() => {
    throw new Error('there is no program "uvx"; it comes with uv: `pip install uv`');
  });
  // The bridge answers in the order in which it is asked. Its first line says that it is ready.
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).done) throw new Error("Python ended before mem0ai was ready");
  return {
    async call(method, args) {
      python.stdin.write(`${JSON.stringify({ method, args })}\n`);
      const { done, value } = await lines.next();
      // A thrown error would count as the library's refusal, and an exit counts as its crash.
      if (done) process.exit(1);
      const { result, error } = JSON.parse(value);
      if (error) throw new Error(error);
      return result;
    },
    close: () => python.stdin.end(),
  };
}

/** @type {import("brainproof").CreateAdapter} */
export default async ({ tmp }) => {
  const { call, close } = await startBridge(tmp);
  const documentOf = ({ id, memory }) => ({ source_id: id, content: memory });

  // The library's get, update and delete take an id and no user, so an application has to compare the user itself.
  async function get(domain, memory_id) {
    const found = await call("get", { memory_id });
    return found?.user_id === domain ? found : undefined;
  }

  return {
    async ingest({ domain, content }) {
      const { results } = await call("add", { messages: content, user_id: domain, infer: false });
      return { source_id: results[0].id, duplicate_detected: false };
    },
    async search({ domain, query, limit }) {
      const { results } = await call("search", { query, filters: { user_id: domain }, top_k: limit });
      return { results: results.map(documentOf) };
    },
    async fetch({ domain, source_id }) {
      const found = await get(domain, source_id);
      return found ? { found: true, ...documentOf(found) } : { found: false };
    },
    async update({ domain, source_id, content }) {
      if (!(await get(domain, source_id))) return { updated: false };
      await call("update", { memory_id: source_id, text: content });
      return { updated: true };
    },
    async delete({ domain, source_id }) {
      if (!(await get(domain, source_id))) return { deleted: false };
      await call("delete", { memory_id: source_id });
      return { deleted: true };
    },
    close,
  };
};

// The calls of a bench on a BEIR folder, made by the MCP SDK's client and nothing else: FOLDER (URL | COMMAND...).
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [folder, command, ...args] = process.argv.slice(2);
const lines = (name) => readFileSync(join(folder, name), "utf8").trim().split("\n");
const judged = new Set(lines("qrels/test.tsv").map((line) => line.split("\t")[0]));
const documents = lines("corpus.jsonl").map((line) => ({
  ...JSON.parse(line),
  _id: `z${randomBytes(6).toString("hex")}`,
}));
const queries = lines("queries.jsonl").map((line) => JSON.parse(line));

const isShared = command.startsWith("http");
const client = new Client({ name: "bare", version: "1" });
await client.connect(
  isShared ? new StreamableHTTPClientTransport(new URL(command)) : new StdioClientTransport({ command, args }),
);
async function call(name, sent) {
  const reply = await client.callTool({ name, arguments: { ...sent, domain: "brain-test" } });
  if (reply.isError) throw new Error(reply.content[0].text);
}

for (const { _id, title, text } of documents)
  await call("brain_ingest", { source_id: _id, title: _id, version: 1, content: `${title}\n${text}` });
for (const { text } of documents.slice(-10)) await call("brain_search", { query: text.slice(0, 200), limit: 20 });
for (const { _id, text } of queries) if (judged.has(_id)) await call("brain_search", { query: text, limit: 10 });
// In a user's server, brainproof reads each document before its delete and after it.
for (const { _id: source_id } of isShared ? documents : [])
  for (const name of ["brain_fetch", "brain_delete", "brain_fetch"]) await call(name, { source_id });
await client.close();

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { userMessage } from "../../lib/models/model.js";
import { geminiSchema } from "../../lib/models/providers/gemini-schema.js";
import { tryToolTurn } from "../../lib/models/tool-turn.js";
import { offerTools } from "../../lib/models/tools.js";
import { scratch } from "../support/scratch.js";
import { checkSchema, SIGNATURE } from "./strict/gemini.js";
import { strictModel } from "./strict/server.js";

const ROUTES = ["google:gemini-3-pro-preview", "openai-compatible:gemini-3-pro-preview"];

test.each(ROUTES)("%s gets its thought signature back, on the one call that had it", async (name) => {
  const { model, requests } = await strictModel(name);
  expect(await tryToolTurn(model)).toBeUndefined();
  expect(JSON.stringify(requests[1].body).split(SIGNATURE)).toHaveLength(2);
});

test.each([
  [{ GEMINI_API_KEY: "first", GOOGLE_GENERATIVE_AI_API_KEY: "second" }, "first"],
  [{ GOOGLE_GENERATIVE_AI_API_KEY: "second" }, "second"],
])("of %j, the key is the %s", async (env, key) => {
  const { model, requests } = await strictModel(ROUTES[0], { env });
  await model.complete({ messages: [userMessage("Hello.")] });
  expect(requests[0].headers["x-goog-api-key"]).toBe(key);
});

test("without a key, the variable to set is named", async () => {
  await expect(strictModel(ROUTES[0], { env: {} })).rejects.toThrow(
    "the environment variable GEMINI_API_KEY is not set",
  );
});

/** Offers the tools by both routes, and returns the name of the one that each model called. */
async function called(tools) {
  const request = { messages: [userMessage("Search.")], tools: offerTools(tools).map((tool) => tool.definition) };
  const replies = ROUTES.map(async (name) => (await strictModel(name)).model.complete(request));
  return (await Promise.all(replies)).map((reply) => reply.tool_requests[0].name);
}

test.each([
  "@modelcontextprotocol/server-memory/dist/index.js",
  "@allpepper/memory-bank-mcp/dist/main/index.js",
  "mcp-memory-libsql/dist/index.js",
])("the tools of %s are accepted", async (script) => {
  const dir = scratch();
  const env = { MEMORY_FILE_PATH: `${dir}/memory.jsonl`, MEMORY_BANK_ROOT: dir, LIBSQL_URL: `file:${dir}/memory.db` };
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [`node_modules/${script}`], env, stderr: "ignore" }),
  );
  const { tools } = await client.listTools().finally(() => client.close());
  expect(await called(tools)).toEqual([tools[0].name, tools[0].name]);
});

const [text, whole] = [{ type: "string" }, { type: "integer" }];
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const $defs = {
  Kind: { type: "string", enum: ["note", "fact"], title: "Kind" },
  Filter: object({ not: { allOf: [{}, { $ref: "#/$defs/Filter" }] } }),
};

test.each([
  [
    "an optional value of pydantic",
    { anyOf: [{ type: "integer", maximum: 50 }, { type: "null" }], default: null, description: "How many." },
    { type: "integer", description: "How many. (maximum: 50)" },
  ],
  [
    "a reference",
    { $ref: "#/$defs/Kind", default: "note" },
    { ...text, enum: ["note", "fact"], description: '(default: "note")' },
  ],
  ["a reference to another property", { $ref: "#/properties/query" }, text],
  ["a reference to nothing", { $ref: "#/$defs/Missing" }, text],
  ["a recursive definition", { $ref: "#/$defs/Filter" }, object({ not: object({}) })],
  ["a list without items", { type: "array" }, { type: "array", items: text }],
  ["a tuple", { type: "array", items: [text, whole] }, { type: "array", items: { anyOf: [text, whole] } }],
  [
    "two types",
    { type: ["string", "array", "null"], items: text, description: "Tags." },
    {
      anyOf: [
        { ...text, description: "Tags." },
        { type: "array", items: text, description: "Tags." },
      ],
    },
  ],
  ["oneOf", { oneOf: [{ const: "all" }, whole] }, { anyOf: [{ ...text, enum: ["all"] }, whole] }],
  ["allOf", { allOf: [object({ a: text }), object({ b: whole })] }, object({ a: text, b: whole })],
  ["numbers to choose from", { enum: [1, 2] }, { type: "number", description: "(one of: [1,2])" }],
  ["an empty choice", { enum: ["", "a"] }, { ...text, description: '(one of: ["","a"])' }],
  ["a format", { ...text, format: "uri" }, { ...text, description: '(format: "uri")' }],
  ["a free object", { type: "object", additionalProperties: true, required: ["a"] }, object({})],
  ["any value", true, text],
])("%s is put in a form that Gemini takes", async (_, value, expected) => {
  const inputSchema = object({ query: text, value }, { required: ["query"], additionalProperties: false, $defs });
  expect(geminiSchema(inputSchema)).toEqual(object({ query: text, value: expected }, { required: ["query"] }));
  expect(await called([{ name: "search", inputSchema }])).toEqual(["search", "search"]);
});

test("any mix of keywords and cycles ends in a schema that Gemini takes", () => {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, true, false, { $ref: "#/$defs/a" }), tie("schema"));
    const list = fc.array(inner, { maxLength: 2 });
    const keywords = {
      type: fc.constantFrom("string", "array", "object", "null", "any", ["integer", "array"]),
      $ref: fc.constantFrom("#", "#/$defs/a", "#/$defs/b", "other.json"),
      enum: fc.subarray(["a", "", 1, null]),
      required: fc.subarray(["a", "b"]),
      properties: fc.record({ a: inner }),
      ...{ items: fc.oneof(inner, list), anyOf: list, allOf: list },
    };
    return { schema: fc.record(keywords, { requiredKeys: [] }) };
  });
  fc.assert(
    fc.property(schema, schema, (a, b) => {
      const converted = geminiSchema(object({ a }, { $defs: { a, b } }));
      expect(() => checkSchema(converted)).not.toThrow();
    }),
    { numRuns: 100, seed: 1 },
  );
});

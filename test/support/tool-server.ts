import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { serveOverHttp } from "../../lib/brain/http.js";
import { closing } from "./runs.js";

/** Shared, because there is a server for each request and a validator is slow to make. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

const asResult = (value) =>
  value?.content
    ? value
    : { content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }] };

/** An MCP server from `{ name: handler }` or `{ name: [inputSchema, handler] }`. A handler returns text, JSON or a whole result. */
export function toolServer(tools, list?, instructions?) {
  const server = new Server(
    { name: "test", version: "1" },
    { capabilities: { tools: {} }, instructions, jsonSchemaValidator },
  );
  const definitions = Object.entries(tools).map(([name, tool]) => ({
    name,
    inputSchema: { type: "object", ...tool[0] },
  }));
  server.setRequestHandler(
    ListToolsRequestSchema,
    ({ params }) => list?.(params?.cursor, definitions) ?? { tools: definitions },
  );
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) =>
    asResult(await [tools[params.name]].flat().at(-1)(params.arguments)),
  );
  return server;
}

export const serveTools = (...args) => closing(serveOverHttp(() => toolServer(...args), 0));

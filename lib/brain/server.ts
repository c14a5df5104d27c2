import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { callMethod, type Methods, methodNames, toolsOf } from "../adapters/methods.js";
import { OPERATIONS } from "../contract/operations/index.js";
import { dataOf, type Reply } from "../contract/reply.js";
import { VERSION } from "../system/package.js";

/** Shared, because over HTTP there is a server for each request and a validator is slow to make. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

async function callTool(brain: Methods, tool: string, args: unknown): Promise<Reply> {
  const name = methodNames(brain).find((each) => OPERATIONS[each].tool === tool);
  if (!name) return { content: [{ type: "text", text: `there is no tool ${tool}` }], isError: true };
  const reply = await callMethod(brain, name, args);
  return reply.isError ? reply : { ...reply, structuredContent: dataOf(reply) };
}

/** A brain as an MCP server that speaks the brain contract. */
export function brainServer(brain: Methods): Server {
  const server = new Server(
    { name: "brainproof-reference", version: VERSION },
    { capabilities: { tools: {} }, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolsOf(methodNames(brain)) as Tool[] }));
  server.setRequestHandler(
    CallToolRequestSchema,
    ({ params }) => callTool(brain, params.name, params.arguments) as Promise<CallToolResult>,
  );
  return server;
}

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type TextContent,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { z } from "zod";
import { CONTRACT_TOOLS, isWrite, OPERATIONS, type Operation, operationOf } from "../config/operations.js";
import { messageOf } from "../input/errors.js";
import { describeIssue } from "../input/issues.js";
import { VERSION } from "../system/package.js";
import { ARGUMENTS, type Brain } from "./brain.js";

const DESCRIPTIONS: Record<Operation, string> = {
  ingest: "Store a document. Content that is already stored is reported as a duplicate, and is not stored again.",
  search: "Find documents by their words, best match first.",
  fetch: "Get one document by its source id.",
  pack: "Get the evidence on a query as exact quotations with their source ids, within a budget of tokens.",
  verify: "Check a claim against the stored documents: supported, partially_supported, contradicted or not_found.",
  delete: "Delete one document by its source id.",
};

export const TOOLS = OPERATIONS.map(
  (operation): Tool => ({
    name: CONTRACT_TOOLS[operation],
    description: DESCRIPTIONS[operation],
    inputSchema: z.toJSONSchema(ARGUMENTS[operation], { io: "input" }) as Tool["inputSchema"],
    annotations: { readOnlyHint: !isWrite(operation) },
  }),
);

/** Shared, because over HTTP there is a server for each request and a validator is slow to make. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

type TextResult = Pick<CallToolResult, "structuredContent" | "isError"> & { content: TextContent[] };

export async function callTool(brain: Brain, name: string, args: unknown): Promise<TextResult> {
  try {
    const operation = operationOf(name);
    if (!operation) throw new Error(`there is no tool ${name}`);
    const parsed = ARGUMENTS[operation].safeParse(args ?? {}, { reportInput: true });
    if (!parsed.success) throw new Error(`Invalid arguments: ${parsed.error.issues.map(describeIssue).join("; ")}`);
    const reply = await brain[operation](parsed.data as never);
    return { content: [{ type: "text", text: JSON.stringify(reply) }], structuredContent: { ...reply } };
  } catch (error) {
    return { content: [{ type: "text", text: messageOf(error) }], isError: true };
  }
}

/** A brain as an MCP server that speaks the brain contract. */
export function brainServer(brain: Brain): Server {
  const server = new Server(
    { name: "brainproof-reference", version: VERSION },
    { capabilities: { tools: {} }, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => callTool(brain, params.name, params.arguments));
  return server;
}

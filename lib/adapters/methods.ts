import { z } from "zod";
import type { Tool } from "../contract/adapter.js";
import type { ArgumentsOf, OperationName, ReplyOf } from "../contract/operations/index.js";
import { byOperation, isWrite, OPERATION_NAMES, OPERATIONS, operationOf } from "../contract/operations/index.js";
import type { Reply } from "../contract/reply.js";
import { messageOf } from "../input/errors.js";
import { describeIssue } from "../input/issues.js";
import type { ToolServer } from "./tool-adapter.js";

/** A brain as plain functions, with the arguments and replies of the brain contract. One that throws has refused. */
export type Methods = { [K in OperationName]?: (args: ArgumentsOf<K>) => ReplyOf<K> | Promise<ReplyOf<K>> };

export const contractTool = (name: OperationName): Tool => ({
  name: OPERATIONS[name].tool,
  description: OPERATIONS[name].description,
  inputSchema: z.toJSONSchema(OPERATIONS[name].args, { io: "input" }),
  annotations: { readOnlyHint: !isWrite(name) },
});

/** Calls a method with its arguments checked and their defaults applied, and gives its reply as a tool would. */
export async function callMethod(methods: Methods, name: OperationName, args: unknown): Promise<Reply> {
  try {
    const parsed = OPERATIONS[name].args.safeParse(args ?? {}, { reportInput: true });
    if (!parsed.success) throw new Error(`Invalid arguments: ${parsed.error.issues.map(describeIssue).join("; ")}`);
    const reply = await methods[name]?.(parsed.data as never);
    return { content: [{ type: "text", text: JSON.stringify(reply) ?? "" }] };
  } catch (error) {
    return { content: [{ type: "text", text: messageOf(error) }], isError: true };
  }
}

const TOOLS = byOperation(contractTool);

export const toolsOf = (names: OperationName[]): Tool[] => names.map((name) => TOOLS[name]);

export const methodNames = (methods: Methods): OperationName[] =>
  OPERATION_NAMES.filter((name) => typeof methods[name] === "function");

/** The tools of a brain in this process: the same arguments and replies as over MCP, with no transport. */
export const methodTools = (methods: Methods): ToolServer => ({
  listTools: async () => toolsOf(methodNames(methods)),
  call: (tool, args) => callMethod(methods, operationOf(tool.name) as OperationName, args),
  restarts: () => 0,
  close: async () => {},
});

import { z } from "zod";
import type { Tool } from "../contract/adapter.js";
import type { ArgumentsOf, OperationName, ReplyOf } from "../contract/operations/index.js";
import { byOperation, isWrite, OPERATION_NAMES, OPERATIONS, operationOf } from "../contract/operations/index.js";
import type { Reply } from "../contract/reply.js";
import { messageOf } from "../input/errors.js";
import { describeIssue } from "../input/issues.js";
import { Lifecycle } from "./lifecycle.js";
import type { ToolServer } from "./tool-adapter.js";

/** A brain as plain functions, with the arguments and replies of the brain contract. One that throws has refused. */
export type Methods = { [K in OperationName]?: (args: ArgumentsOf<K>) => ReplyOf<K> | Promise<ReplyOf<K>> };

/** Calls a method with its arguments checked and their defaults applied, and gives its reply as a tool would. */
export async function callMethod(methods: Methods, name: OperationName, args: unknown): Promise<Reply> {
  let reply: unknown;
  try {
    const parsed = OPERATIONS[name].args.safeParse(args ?? {}, { reportInput: true });
    if (!parsed.success) throw new Error(`Invalid arguments: ${parsed.error.issues.map(describeIssue).join("; ")}`);
    reply = await methods[name]?.(parsed.data as never);
  } catch (error) {
    return { content: [{ type: "text", text: messageOf(error) }], isError: true };
  }
  return { content: [{ type: "text", text: JSON.stringify(reply) ?? "" }] };
}

const SCHEMAS = byOperation((name) => z.toJSONSchema(OPERATIONS[name].args, { io: "input" }));

/** The contract's tools for some operations. Their schemas have only the extensions that `takes` accepts. */
export const toolsOf = (names: OperationName[], takes = (_: "tags" | "metadata"): boolean => true): Tool[] =>
  names.map((name) => {
    const { tool, description, extensions = [] } = OPERATIONS[name];
    const properties = { ...SCHEMAS[name].properties };
    for (const extension of extensions) if (!takes(extension)) delete properties[extension];
    return {
      name: tool,
      description,
      inputSchema: { ...SCHEMAS[name], properties },
      annotations: { readOnlyHint: !isWrite(name) },
    };
  });

export const methodNames = (methods: Methods): OperationName[] =>
  OPERATION_NAMES.filter((name) => typeof methods[name] === "function");

/** The tools of a brain in this process: the same arguments and replies as over MCP, with no transport. */
export const methodTools = (methods: Methods): ToolServer => ({
  listTools: async () => toolsOf(methodNames(methods)),
  call: (tool, args) => callMethod(methods, operationOf(tool.name) as OperationName, args),
  life: new Lifecycle(),
  close: async () => {},
});

/** The store of a disposable brain in this process. */
export interface MethodStore {
  /** What one process of the brain would be. */
  start(): Methods;
  close?(): void;
}

function processOn(store: MethodStore, open: () => MethodStore): ToolServer {
  let tools = methodTools(store.start());
  return {
    ...tools,
    call: (...args) => tools.call(...args),
    async end() {
      tools = methodTools(store.start());
    },
    another: (which) => (which === "same" ? processOn(store, open) : disposableTools(open)),
  };
}

/** Like `methodTools`, for a brain that can be restarted. `open` makes an empty store. */
export function disposableTools(open: () => MethodStore): ToolServer {
  const store = open();
  return { ...processOn(store, open), close: async () => store.close?.() };
}

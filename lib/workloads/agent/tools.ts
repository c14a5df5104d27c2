import { placeholdersOf, valuesIn, withNamespace } from "../../adapters/arguments.js";
import type { Invoke } from "../../adapters/session.js";
import { domainsOf } from "../../cases/demands.js";
import { TEST_DOMAIN } from "../../cases/script-schema.js";
import type { Capabilities, Tool } from "../../contract/adapter.js";
import type { Arguments, Caller, Event } from "../../contract/history.js";
import { isWrite, OPERATION_NAMES, OPERATIONS, type OperationName } from "../../contract/operations/index.js";
import { isRecord } from "../../input/tidy.js";
import type { OfferedTool } from "../../models/tools.js";
import { fitsSchema } from "../../system/json-schema.js";
import { stampedTitle } from "../stamps.js";
import type { Connected } from "../workload.js";

/** What an agent may do to a brain. */
export interface Permit {
  /** The write operations that the case names. */
  writes: OperationName[];
  /** Whether a source id that is not yet one of the repetition's may become one. */
  mayCreate(sourceId: string): boolean;
  /** Which document a text is, for a server whose ingest takes no id. */
  sourceIdOfText?(content: unknown): string | undefined;
}

const operationsOf = ({ operations }: Capabilities, tool: string): OperationName[] =>
  OPERATION_NAMES.filter((operation) => operations[operation]?.tool === tool);

/** The server's own tools that read, and those that write only where they are permitted. */
export const agentTools = (capabilities: Capabilities, writes: OperationName[]): Tool[] =>
  capabilities.tools.filter(({ name }) => {
    const operations = operationsOf(capabilities, name);
    return operations.length
      ? operations.some((each) => !isWrite(each) || writes.includes(each))
      : capabilities.readTools.includes(name);
  });

/** Tells the agent what the case's `brain_*` names stand for on this server. */
export const explainTools = ({ operations }: Capabilities, offered: OfferedTool[]): string[] =>
  OPERATION_NAMES.flatMap((operation) => {
    const { tool, args } = operations[operation] ?? {};
    const name = offered.find((each) => each.tool.name === tool)?.definition.name;
    return name && name !== OPERATIONS[operation].tool
      ? `${OPERATIONS[operation].tool} means ${name}, with arguments like ${JSON.stringify(args)}.`
      : [];
  });

/** One tool can serve several operations; its constant arguments (`action: "search"`) tell which. */
function operationFor(
  capabilities: Capabilities,
  tool: string,
  args: Arguments,
): OperationName | "ambiguous" | undefined {
  const operations = operationsOf(capabilities, tool);
  if (operations.length < 2) return operations[0];
  const constantsMatch = (operation: OperationName): boolean =>
    Object.entries(capabilities.operations[operation]?.args ?? {}).every(
      ([key, value]) => placeholdersOf(value).length > 0 || JSON.stringify(value) === JSON.stringify(args[key]),
    );
  return operations.find(constantsMatch) ?? (operations.some(isWrite) ? "ambiguous" : operations[0]);
}

/** The arguments that carry the namespace: the operation's own, or for another tool those of the same name. */
function templateOf({ operations }: Capabilities, tool: Tool, operation: OperationName | undefined): Arguments {
  if (operation) return operations[operation]?.args ?? {};
  const properties = isRecord(tool.inputSchema.properties) ? tool.inputSchema.properties : {};
  const all = Object.values(operations).flatMap((offer) => Object.entries(offer.args));
  return Object.fromEntries(
    all.filter(([key, value]) => key in properties && placeholdersOf(value).join() === "namespace"),
  );
}

/**
 * Makes an agent's call inside the test's domain. A read is passed on. A write is made anew from the values in it,
 * so that it is guarded like any other and none of the agent's other arguments reaches the server.
 */
export async function relay(
  context: Connected,
  permit: Permit,
  tool: Tool,
  given: Arguments,
  index?: number,
): Promise<Event> {
  const { session, capabilities, corpus, progress, testCase } = context;
  const decline = (reason: string): Promise<Event> => session.decline(tool.name, given, reason, { by: "agent", index });
  const operation = operationFor(capabilities, tool.name, given);
  if (operation === "ambiguous") return decline("these arguments are not allowed in this test");

  const template = templateOf(capabilities, tool, operation);
  const [asked] = valuesIn(template, given, "namespace");
  const domain =
    domainsOf(testCase).find((each) => [each, session.namespace(each)].includes(`${asked}`)) ?? TEST_DOMAIN;
  const sent = withNamespace(template, given, session.namespace(domain)) as Arguments;
  const caller: Caller = { by: "agent", index, invalid: !(await fitsSchema(sent, tool.inputSchema)) || undefined };

  const names = [...new Set(placeholdersOf(template))].filter((name) => name !== "namespace");
  const values = names.map(
    (name) => [name === "id" ? "source_id" : name, [...new Set(valuesIn(template, sent, name))]] as const,
  );
  const args: Invoke["args"] = {
    ...Object.fromEntries(values.flatMap(([name, all]) => (all.length ? [[name, all[0]]] : []))),
    domain,
  };
  const own = session.ledger.sourceIdOf(`${args.source_id}`);
  if (own) args.source_id = own;
  if (!operation || !isWrite(operation)) return session.callTool(sent, { tool: tool.name, operation, args, ...caller });

  if (!permit.writes.includes(operation)) return decline(`this test does not allow ${operation}`);
  if (values.some(([, all]) => all.length > 1)) return decline("write one document, with one text, in each call");
  if (!values.some(([name]) => name === "source_id"))
    args.source_id = permit.sourceIdOfText?.(args.content) ?? `unnamed-${session.ledger.places().length + 1}`;
  else if (args.source_id === undefined) return decline("the document's id is missing");
  else if (typeof args.source_id !== "string" || !(own || permit.mayCreate(args.source_id)))
    return decline(`${JSON.stringify(args.source_id)} is not one of this test's documents`);
  if (names.includes("title")) args.title = stampedTitle(`${args.title ?? ""}`, corpus, progress);
  return session.invoke(operation, args, caller);
}

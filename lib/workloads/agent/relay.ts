import { placeholdersOf, valuesIn, withNamespace } from "../../adapters/arguments.js";
import type { Invoke } from "../../adapters/session.js";
import { domainsOf } from "../../cases/demands.js";
import { TEST_DOMAIN } from "../../cases/script-schema.js";
import type { Capabilities, Tool } from "../../contract/adapter.js";
import type { Arguments, Caller, Event } from "../../contract/history.js";
import { isWrite, type OperationName } from "../../contract/operations/index.js";
import { isRecord } from "../../input/tidy.js";
import { fitsSchema } from "../../system/json-schema.js";
import type { Connected } from "../workload.js";
import { repeatUnlessJudged } from "./controls.js";
import { operationsOf } from "./tools.js";
import { guardedWrite, type Permit } from "./writes.js";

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
  const { session, capabilities, testCase } = context;
  const decline = (reason: string): Promise<Event> => session.decline(tool.name, given, reason, { by: "agent", index });
  const operation = operationFor(capabilities, tool.name, given);
  if (operation === "ambiguous") return decline("these arguments are not allowed in this test");

  const template = templateOf(capabilities, tool, operation);
  const [asked] = valuesIn(template, given, "namespace");
  const domain =
    domainsOf(testCase).find((each) => [each, session.namespace(each)].includes(`${asked}`)) ?? TEST_DOMAIN;
  const sent = withNamespace(template, given, session.namespace(domain)) as Arguments;
  const caller: Caller = { by: "agent", index };

  const names = [...new Set(placeholdersOf(template))].filter((name) => name !== "namespace");
  const values = names.map(
    (name) => [name === "id" ? "source_id" : name, [...new Set(valuesIn(template, sent, name))]] as const,
  );
  const args: Invoke["args"] = {
    ...Object.fromEntries(values.flatMap(([name, [first]]) => (first == null ? [] : [[name, first]]))),
    domain,
  };
  if (operation && isWrite(operation)) {
    const write = guardedWrite(context, permit, operation, new Map(values));
    return typeof write === "string" ? decline(write) : session.invoke(operation, { ...write, domain }, caller);
  }
  const own = session.ledger.sourceIdOf(`${args.source_id}`);
  if (own) args.source_id = own;
  const invalid = !(await fitsSchema(sent, tool.inputSchema)) || undefined;
  const event = await session.callTool(sent, { tool: tool.name, operation, args, invalid, ...caller });
  await repeatUnlessJudged(context, event);
  return event;
}

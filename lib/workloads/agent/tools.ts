import type { Capabilities, Tool } from "../../contract/adapter.js";
import { isWrite, OPERATION_NAMES, OPERATIONS, type OperationName } from "../../contract/operations/index.js";
import type { OfferedTool } from "../../models/tools.js";

export const operationsOf = ({ operations }: Capabilities, tool: string): OperationName[] =>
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

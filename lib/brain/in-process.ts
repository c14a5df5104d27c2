import type { Connection } from "../adapters/mcp/connection.js";
import type { Brain } from "./brain.js";
import { callTool, TOOLS } from "./server.js";

/** A connection that calls a brain's tools in this process: the same arguments and replies, with no transport. */
export function connectInProcess(brain: Brain): Connection {
  return {
    listTools: async () => TOOLS,
    call: (tool, args) => callTool(brain, tool.name, args),
    incarnation: () => 0,
    close: async () => {},
  };
}

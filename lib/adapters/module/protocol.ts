import type { Arguments } from "../../contract/history.js";
import type { OperationName } from "../../contract/operations/index.js";
import type { Reply } from "../../contract/reply.js";
import type { Methods } from "../methods.js";

/** What a module's default export returns: any of the contract's operations as methods, and optionally `close`. */
export type ModuleAdapter = Methods & { close?(): unknown };

/** A module's default export. `tmp` is an empty folder that is removed after the run. */
export type CreateAdapter = (context: { tmp: string }) => ModuleAdapter | Promise<ModuleAdapter>;

/** What the process that hosts a module is sent. */
export interface HostRequest {
  id: number;
  name: OperationName;
  args: Arguments;
}

/** What it sends back. The message with the id 0 says how the module started. */
export interface HostMessage {
  id: number;
  methods?: OperationName[];
  reply?: Reply;
  /** Completes a sentence about the module, or about the method's reply. */
  problem?: string;
}

/** How long a module has for its `close`. */
export const CLOSE_MS = 5000;

import type { z } from "zod";
import type { Operation } from "../operation.js";
import { remove } from "./delete.js";
import { fetch } from "./fetch.js";
import { ingest } from "./ingest.js";
import { list } from "./list.js";
import { pack } from "./pack.js";
import { search } from "./search.js";
import { update } from "./update.js";
import { verify } from "./verify.js";

const TABLE = {
  ingest,
  search,
  fetch,
  pack,
  verify,
  delete: remove,
  update,
  list,
};

export type OperationName = keyof typeof TABLE;
export type ArgumentsOf<K extends OperationName> = z.output<(typeof TABLE)[K]["args"]>;
export type ReplyOf<K extends OperationName> = z.output<(typeof TABLE)[K]["reply"]>;

export const OPERATIONS: Record<OperationName, Operation> = TABLE;
export const OPERATION_NAMES = Object.keys(TABLE) as [OperationName, ...OperationName[]];

export const byOperation = <T>(make: (name: OperationName) => T): Record<OperationName, T> =>
  Object.fromEntries(OPERATION_NAMES.map((name) => [name, make(name)])) as Record<OperationName, T>;

export const operationOf = (contractTool: string): OperationName | undefined =>
  OPERATION_NAMES.find((name) => OPERATIONS[name].tool === contractTool);

export const isWrite = (name: OperationName | undefined): boolean => !!name && OPERATIONS[name].effect !== "reads";

export const takesDocument = (name: OperationName): boolean => OPERATIONS[name].subject === "source_id";

/** Whether it is about a stored document, which the server may know by an id of its own. */
export const takesStoredId = (name: OperationName): boolean =>
  takesDocument(name) && OPERATIONS[name].effect !== "stores";

/** Its arguments, but for the domain. */
export const argumentNames = (name: OperationName): string[] =>
  Object.keys(OPERATIONS[name].args.shape).filter((key) => key !== "domain");

/** Whether its results come a page at a time. The adapter follows the cursors. */
export const isPaged = (name: OperationName): boolean => argumentNames(name).includes("cursor");

import type { Command } from "commander";
import { isRecord } from "../input/tidy.js";
import { printable } from "../system/plain-text.js";
import type { ExitStatus } from "./exit-status.js";

/** What each file in `commands/` exports as `define`: it adds the flags and the action, and reports the status. */
export type DefineCommand = (command: Command, exit: (status: ExitStatus) => void) => void;

/** A value as indented JSON, a piece at a time down to `depth`, so that a large run is never held as one text. */
function* jsonPieces(value: unknown, depth: number, indent = "\n"): Generator<string> {
  const isPlain = Array.isArray(value) || (isRecord(value) && !("toJSON" in value));
  const entries = depth > 0 && isPlain ? Object.entries(value).filter(([, item]) => item !== undefined) : [];
  if (!entries.length) {
    yield JSON.stringify(value, null, 2).replaceAll("\n", indent);
    return;
  }
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  for (const [index, [key, item]] of entries.entries()) {
    yield `${index ? "," : open}${indent}  ${open === "{" ? `${JSON.stringify(key)}: ` : ""}`;
    yield* jsonPieces(item, depth - 1, `${indent}  `);
  }
  yield `${indent}${close}`;
}

/** Prints the one document that `--json` promises. The escapes of `printable` are JSON's own, so it stays the same. */
export function printJson(document: unknown): void {
  let pending = "";
  for (const piece of jsonPieces(document, 2)) {
    pending += piece;
    if (pending.length < 65_536) continue;
    process.stdout.write(printable(pending));
    pending = "";
  }
  print(pending);
}

/** Prints a result that may hold other people's text. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Prints progress, a warning or an error, away from the result. */
export function notify(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export const warn = (text: string): void => notify(`warning: ${text}`);

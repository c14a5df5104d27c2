import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { codeOf, messageOf, UsageError } from "./errors.js";
import { LIMITS } from "./limits.js";

/** Decodes text as editors save it: UTF-8, or UTF-16 with its byte order mark, and any line ending. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // A legacy code page cannot be told from its bytes, and a wrong guess would change the user's text.
    const lossy = new TextDecoder(encoding).decode(bytes);
    const line = lossy.slice(0, lossy.indexOf("\ufffd")).split("\n").length;
    throw new UsageError(`${name}:${line}: this is not ${encoding.toUpperCase()} text; save the file as UTF-8`);
  }
  if (text.includes("\0"))
    throw new UsageError(`${name}: this is not text, or is UTF-16 with no byte order mark; save it as UTF-8`);
  return text.replace(/\r+\n|\r/g, "\n");
}

/** Reads a file that a user wrote. */
export function readTextFile(path: string, maxBytes: number = LIMITS.fileBytes): string {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error("this is a folder, not a file");
    if (stats.size > maxBytes) throw new Error(`the file has ${stats.size} bytes; the limit is ${maxBytes}`);
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(`${path}: ${codeOf(error) === "ENOENT" ? "no such file" : messageOf(error)}`);
  }
  return decodeText(bytes, path);
}

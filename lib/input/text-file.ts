import { createReadStream, readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { codeOf, messageOf, UsageError } from "./errors.js";
import { LIMITS } from "./limits.js";

/** Decodes a file piece by piece, as editors save it: UTF-8, or UTF-16 with its byte order mark. */
function decoderFor(start: Uint8Array, name: string): (bytes: Uint8Array, line: number, stream: boolean) => string {
  const encoding = getBOMEncoding(start) ?? "utf-8";
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, line, stream) => {
    let text: string;
    try {
      text = decoder.decode(bytes, { stream });
    } catch {
      // A legacy code page cannot be told from its bytes, and a wrong guess would change the user's text.
      const [sound = ""] = new TextDecoder(encoding).decode(bytes).split(/(?<!^\ufffd{0,2})\ufffd/, 1);
      const at = line + sound.split("\n").length - 1;
      throw new UsageError(`${name}:${at}: this is not ${encoding.toUpperCase()} text; save the file as UTF-8`);
    }
    if (text.includes("\0"))
      throw new UsageError(`${name}: this is not text, or is UTF-16 with no byte order mark; save it as UTF-8`);
    return text;
  };
}

const LINE_END = /\r+\n|\r|\n/g;

/** Decodes a whole file, with any line ending. */
export const decodeText = (bytes: Uint8Array, name: string): string =>
  decoderFor(bytes, name)(bytes, 1, false).replace(LINE_END, "\n");

const unreadable = (path: string, error: unknown): UsageError =>
  error instanceof UsageError
    ? error
    : new UsageError(`${path}: ${codeOf(error) === "ENOENT" ? "no such file" : messageOf(error)}`);

function checkSize(path: string, maxBytes: number): void {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Error("this is a folder, not a file");
  if (stats.size > maxBytes) throw new Error(`the file has ${stats.size} bytes; the limit is ${maxBytes}`);
}

/** Reads a file that a user wrote. */
export function readTextFile(path: string, maxBytes: number = LIMITS.fileBytes): string {
  try {
    checkSize(path, maxBytes);
    return decodeText(readFileSync(path), path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** A stretch of a file's text, split at its line ends. The first part goes on with the last part of the one before. */
export interface Chunk {
  /** The line of the first part, from 1. */
  line: number;
  parts: string[];
}

/** Reads such a file without holding it in memory. */
export async function* streamText(path: string, maxBytes: number): AsyncGenerator<Chunk> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  let [line, held] = [1, ""];
  try {
    checkSize(path, maxBytes);
    for await (const bytes of createReadStream(path)) {
      decode ??= decoderFor(bytes, path);
      const text = held + decode(bytes, line, true);
      // A carriage return at the end may be the first half of a line end.
      held = /\r*$/.exec(text.slice(-4))?.[0] ?? "";
      const parts = text.slice(0, text.length - held.length).split(LINE_END);
      yield { line, parts };
      line += parts.length - 1;
    }
    decode?.(new Uint8Array(), line, false);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export async function* streamLines(path: string, maxBytes: number): AsyncGenerator<{ line: number; text: string }> {
  let open = { line: 1, text: "" };
  for await (const { line, parts } of streamText(path, maxBytes)) {
    for (const [index, text] of parts.entries()) {
      if (index) yield open;
      open = { line: line + index, text: index ? text : open.text + text };
    }
  }
  if (open.text) yield open;
}

import { UsageError } from "../input/errors.js";

/** The format of the records, and of every artifact but the logs of an attempt. */
export const FORMAT = 1;
/** The format of those logs. */
export const LOG_FORMAT = 2;

/** Refuses, by name, something that a later version stored. */
export function checkFormat(format: unknown, what: string, latest = FORMAT): void {
  if (typeof format !== "number" || format <= latest) return;
  throw new UsageError(
    `${what} has format ${format}, and this brainproof reads up to format ${latest}; upgrade brainproof`,
  );
}

/** A stored document that cannot be read. */
export class DamagedError extends Error {
  override readonly name = "DamagedError";
}

/** For `catch`: gives `fallback` in place of a damaged document, and throws any other error again. */
export const unlessDamaged =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (error instanceof DamagedError) return fallback;
    throw error;
  };

export const encodeDocument = (document: object): string => JSON.stringify({ format: FORMAT, ...document });

export function decodeDocument<T>(text: string, what: string): T {
  let document: { format?: unknown } | null;
  try {
    document = JSON.parse(text);
  } catch {
    throw new DamagedError(`${what} is damaged: it is not JSON`);
  }
  if (typeof document?.format !== "number") throw new DamagedError(`${what} is damaged: it has no format number`);
  checkFormat(document.format, what, "history" in document ? LOG_FORMAT : FORMAT);
  return document as T;
}

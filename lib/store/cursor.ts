import type { z } from "zod";
import { UsageError } from "../input/errors.js";

export const encodeCursor = (position: unknown): string => Buffer.from(JSON.stringify(position)).toString("base64url");

export function decodeCursor<T>(cursor: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new UsageError('"cursor" is not one that this list gave out');
  }
}

/** Run ids tell the second alone, so the start time comes first. */
export const timePosition = (record: { started_at: string; run_id: string }): string =>
  `${record.started_at} ${record.run_id}`;

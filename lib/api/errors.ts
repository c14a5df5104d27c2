import { z } from "zod";
import { ConnectionError } from "../contract/adapter.js";
import { RunBusyError } from "../engine/run-record.js";
import { messageOf, UsageError } from "../input/errors.js";
import { DamagedError } from "../store/format.js";

export const errorSchema = z.object({
  error: z.string().describe("What is wrong, and what to do."),
  field: z.string().optional().describe("The body field, parameter or header to change, where it is one."),
});

/** A request that is refused, in words that the caller may see. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  constructor(
    readonly status: number,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** How to answer anything thrown. A fault of ours is not described: its message can name buckets, tables and paths. */
export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof RunBusyError) return new ApiError(409, error.message);
  if (error instanceof UsageError) return new ApiError(400, error.message, /^"(\w+)" /.exec(error.message)?.[1]);
  if (error instanceof ConnectionError) return new ApiError(502, messageOf(error), "target");
  const what = error instanceof DamagedError ? "a stored document is damaged" : "the request could not be carried out";
  return new ApiError(500, `${what}; the server's log has the cause`);
}

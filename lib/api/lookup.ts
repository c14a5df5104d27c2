import { z } from "zod";
import { testIdSchema } from "../cases/schema.js";
import { LIMITS } from "../input/limits.js";
import { type RepRef, type RunRecord, runIdSchema } from "../store/records.js";
import type { Store } from "../store/store.js";
import { excerpt } from "../system/plain-text.js";
import { ApiError } from "./errors.js";
import { numberUpTo } from "./paging.js";

export const runParams = { run_id: z.string().describe("A run's id, or `latest`.") };
export const repParams = { ...runParams, test_id: testIdSchema, rep: numberUpTo(LIMITS.repsPerCase) };

export const NO_RUN = { 404: "There is no such run." };

/** Unlike `requireRun`, this does not say where the store is. */
export async function findRun(store: Store, runId: string): Promise<RunRecord> {
  const run =
    runId === "latest"
      ? (await store.listRuns({ limit: 1 })).items[0]
      : runIdSchema.safeParse(runId).success && (await store.getRun(runId));
  if (run) return run;
  throw new ApiError(404, `there is no run "${excerpt(runId, 100)}"; GET /v1/runs lists them`, "run_id");
}

/** The same reference, to a run that exists and by its real id. */
export const findRef = async (store: Store, { run_id, test_id, rep }: RepRef): Promise<RepRef> => ({
  run_id: (await findRun(store, run_id)).run_id,
  test_id,
  rep,
});

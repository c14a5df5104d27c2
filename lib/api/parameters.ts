import { z } from "zod";
import { testIdSchema } from "../cases/schema.js";
import { LIMITS } from "../input/limits.js";
import { type RepRef, type RunRecord, runIdSchema } from "../store/records.js";
import { DEFAULT_PAGE, type Page, type PageRequest, type Store } from "../store/store.js";
import { excerpt } from "../system/plain-text.js";
import { ApiError } from "./errors.js";
import { API_LIMITS, fitsInReply } from "./limits.js";

/** A whole number from 1 in a path or a query, where everything arrives as text. */
export const numberUpTo = (most: number): z.ZodType<number> =>
  z.preprocess((text) => (/^-?\d{1,15}$/.test(`${text}`) ? Number(text) : text), z.int().min(1).max(most));

export const pageQuery = {
  limit: numberUpTo(API_LIMITS.pageItems).optional().describe(`The most items to return. Default: ${DEFAULT_PAGE}.`),
  cursor: z.string().max(2000).optional().describe("The `next` of the page before."),
};

export const nextSchema = z.string().nullable().describe("The `cursor` of the next page; null after the last.");

/** A page from the store, shortened until it fits in a reply. */
export async function readPage<T>(
  { cursor, limit = DEFAULT_PAGE }: PageRequest,
  list: (page: PageRequest) => Promise<Page<T>>,
): Promise<{ items: T[]; next: string | null }> {
  const page = await list({ cursor, limit });
  if (page.items.length > 1 && !fitsInReply(JSON.stringify(page)))
    return readPage({ cursor, limit: Math.floor(page.items.length / 2) }, list);
  return { items: page.items, next: page.next ?? null };
}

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

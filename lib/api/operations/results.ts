import { z } from "zod";
import { testIdSchema } from "../../cases/schema.js";
import { OUTCOMES } from "../../checks/rep-result.js";
import { suggest } from "../../input/suggest.js";
import { caseSummarySchema, repRecordSchema } from "../../store/records.js";
import { ApiError } from "../errors.js";
import { operation } from "../operation.js";
import { findRef, findRun, NO_RUN, nextSchema, pageQuery, readPage, repParams, runParams } from "../parameters.js";

export const listReps = operation({
  id: "listReps",
  method: "GET",
  path: "/v1/runs/{run_id}/reps",
  summary: "List a run's repetitions, by case and number",
  params: runParams,
  query: { test_id: testIdSchema.optional(), outcome: z.enum(OUTCOMES).optional(), ...pageQuery },
  reply: z.object({ reps: z.array(repRecordSchema), next: nextSchema }),
  others: NO_RUN,
  async handle({ params, query: { test_id, outcome, ...asked } }, { store }) {
    const { run_id } = await findRun(store, params.run_id);
    const { items, next } = await readPage(asked, (page) => store.listReps(run_id, { test_id, outcome, ...page }));
    return { reps: items, next };
  },
});

export const getRep = operation({
  id: "getRep",
  method: "GET",
  path: "/v1/runs/{run_id}/reps/{test_id}/{rep}",
  summary: "Get one repetition's result",
  params: repParams,
  reply: repRecordSchema,
  others: { 404: "There is no such run, or no result for that repetition." },
  async handle({ params }, { store }) {
    const ref = await findRef(store, params);
    const record = await store.getRep(ref);
    if (record) return record;
    throw new ApiError(404, `run ${ref.run_id} has no result for repetition ${ref.rep} of ${ref.test_id}`);
  },
});

export const getCaseHistory = operation({
  id: "getCaseHistory",
  method: "GET",
  path: "/v1/cases/{test_id}/history",
  summary: "List a case's totals in each run that has ended, newest first",
  params: { test_id: testIdSchema },
  query: pageQuery,
  reply: z.object({ history: z.array(caseSummarySchema), next: nextSchema }),
  others: { 404: "The case is not in the catalog, and has never run." },
  async handle({ params: { test_id }, query }, { store, catalog }) {
    const { items, next } = await readPage(query, (page) => store.caseHistory(test_id, page));
    const known = catalog.cases.map((each) => each.test_id);
    if (items.length || query.cursor || known.includes(test_id)) return { history: items, next };
    throw new ApiError(404, `there is no case "${test_id}"; ${suggest(test_id, known)}`, "test_id");
  },
});

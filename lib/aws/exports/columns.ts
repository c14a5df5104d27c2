import { DIMENSIONS } from "../../checks/rubric.js";
import { ROLES } from "../../models/model.js";
import type { RepRecord } from "../../store/records.js";

/** `time` is ISO 8601 text in a record, and `texts` a list of text. An object is a structure with those fields. */
export type ColumnType = "text" | "integer" | "real" | "time" | "texts" | Fields;
export interface Fields {
  [name: string]: ColumnType;
}

const each = (names: readonly string[], type: ColumnType): Fields =>
  Object.fromEntries(names.map((name) => [name, type]));

/**
 * The columns of `reps`, for DuckDB, Glue and Athena alike. A field that is added to the record must be added here,
 * or this does not compile. `latency_ms` is left out: its keys are tools' names, which no table can know.
 */
export const REP_COLUMNS = {
  run_id: "text",
  test_id: "text",
  rep: "integer",
  mode: "text",
  target: "text",
  category: "text",
  severity: "text",
  outcome: "text",
  score: "real",
  sub_scores: each(DIMENSIONS, "real"),
  critical_failures: "texts",
  cause: "text",
  reason: "text",
  expected: "text",
  found: "text",
  notes: "texts",
  finished_at: "time",
  duration_ms: "real",
  index_lag_ms: "real",
  tool_calls: "integer",
  tokens: "integer",
  cost: "real",
  usage: each(ROLES, { input: "integer", output: "integer", cost: "real" }),
  epoch: "integer",
  attempt: "integer",
  kind: "text",
  format: "integer",
  workload: "text",
} satisfies Record<Exclude<keyof RepRecord, "latency_ms">, ColumnType>;

export const mapFields = <T>(fields: Fields, map: (name: string, type: ColumnType) => T): T[] =>
  Object.entries(fields).map(([name, type]) => map(name, type));

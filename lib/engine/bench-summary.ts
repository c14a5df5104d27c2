import { z } from "zod";
import { loadFigures, qualityOf, qualitySchema } from "../checks/retrieval/figures.js";
import { type Measurement, queryResultSchema, worstFirst, worstQuerySchema } from "../checks/retrieval/measurement.js";
import { eachRep } from "../store/access.js";
import { unlessDamaged } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import type { Store } from "../store/store.js";
import { benchSettingsSchema } from "../workloads/bench/settings.js";
import type { Judgement, RunRequest } from "./artifacts.js";

const partSchema = qualitySchema.extend({
  test_id: z.string(),
  hash: z.string().describe("The same for the same documents, questions and judgements."),
  complete: z.boolean().describe("Whether every question was asked and every search answered."),
  kinds: z.array(qualitySchema.extend({ kind: z.string() })),
  worst: z.array(worstQuerySchema),
  queries: z.array(queryResultSchema),
});
/** The figures of a dataset, or of one size of the built-in corpus. */
export type BenchPart = z.infer<typeof partSchema>;

export const benchSchema = benchSettingsSchema.extend({
  parts: z.array(partSchema).describe("One for a dataset; one for each measured size of the built-in corpus."),
});
export type Bench = z.infer<typeof benchSchema>;

const MOST_KINDS = 30;

async function readPart(store: Store, runId: string, testCase: RunRequest["cases"][number]): Promise<BenchPart[]> {
  const { test_id, hash, repetitions } = testCase;
  const measurements: Measurement[] = [];
  let tokens = 0;
  for await (const record of eachRep(store, runId, { test_id })) {
    const judgement = await store
      .readArtifact<Judgement>(KEYS.judgement(record, record.epoch))
      .catch(unlessDamaged(undefined));
    if (judgement?.measurement) measurements.push(judgement.measurement);
    for (const call of judgement?.trace ?? [])
      if (call.kind === "model") tokens += call.usage ? call.usage.input + call.usage.output : 0;
  }
  if (!measurements.length) return [];

  const queries = measurements.flatMap((each) => each.queries);
  const quality = qualityOf(queries);
  const { answers, failed_queries } = quality.metrics;
  const named = [...new Set(queries.map(({ kind }) => kind ?? "(none)"))].sort();
  const kinds = named.length > 1 && named.length <= MOST_KINDS ? named : [];
  return [
    {
      ...{ test_id, hash, complete: measurements.length === repetitions && !failed_queries, ...quality },
      metrics: {
        ...quality.metrics,
        ...loadFigures(measurements),
        ...(answers && tokens && { answer_tokens: tokens / answers }),
      },
      kinds: kinds.map((kind) => ({ kind, ...qualityOf(queries.filter((each) => (each.kind ?? "(none)") === kind)) })),
      ...{ worst: worstFirst(measurements.flatMap(({ worst }) => worst)), queries },
    },
  ];
}

/** A bench's figures, from the repetitions that have been judged so far. */
export async function readBench(store: Store, runId: string, { bench, cases }: RunRequest): Promise<Bench | undefined> {
  if (!bench) return undefined;
  const parts: BenchPart[] = [];
  for (const testCase of cases) parts.push(...(await readPart(store, runId, testCase)));
  return { ...bench, parts };
}

/** The part that stands for a bench: the largest that is complete, or else the largest that has any figure. */
export const headlineOf = ({ parts }: Bench): BenchPart | undefined =>
  parts.findLast(({ complete }) => complete) ?? parts.findLast(({ metrics }) => metrics.queries) ?? parts.at(-1);

/** A run's `metrics`. Failed queries are counted over all sizes, so that none goes unseen. */
export const metricsOf = (bench: Bench): Record<string, number> => ({
  queries: 0,
  ...headlineOf(bench)?.metrics,
  failed_queries: bench.parts.reduce((sum, { metrics }) => sum + (metrics.failed_queries ?? 0), 0),
});

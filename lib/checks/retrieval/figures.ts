import { z } from "zod";
import type { Measurement, QueryResult } from "./measurement.js";
import { MEASURES, type Measure } from "./metrics.js";

export const Z_95 = 1.959963984540054;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;

/**
 * A 95% interval for the mean of scores from 0 to 1. As in Agresti and Coull's interval, two zeros and two ones are
 * added first, so that a few equal scores do not look like certainty.
 */
export function meanInterval(values: number[]): [low: number, high: number] {
  const padded = [...values, 0, 0, 1, 1];
  const centre = mean(padded);
  const reach = Z_95 * Math.sqrt(mean(padded.map((value) => (value - centre) ** 2)) / padded.length);
  return [Math.max(0, Math.min(centre - reach, mean(values))), Math.min(1, Math.max(centre + reach, mean(values)))];
}

/** By the nearest rank. */
const quantile = (values: number[], fraction: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1] ?? Number.NaN;

const figures = z.record(z.string(), z.number());

export const qualitySchema = z.object({
  metrics: figures.describe("A figure that could not be measured is absent."),
  intervals: z.record(z.string(), z.tuple([z.number(), z.number()])).describe("95%, for the means from 0 to 1."),
  bm25: figures.describe("The baseline's means over the same questions."),
});
export type Quality = z.infer<typeof qualitySchema>;

const measured = (entries: Record<string, number>): Record<string, number> =>
  Object.fromEntries(Object.entries(entries).filter(([, value]) => Number.isFinite(value)));

/** The figures of some queries. One that failed is counted, and is in no mean. */
export function qualityOf(all: QueryResult[]): Quality {
  const queries = all.filter(({ scores }) => scores);
  const answers = queries.flatMap(({ answer }) => answer ?? []);
  const byMeasure = (of: (query: QueryResult, measure: Measure) => number): [string, number[]][] =>
    MEASURES.map((measure) => [measure, queries.map((query) => of(query, measure))]);
  const shares = byMeasure(({ scores }, measure) => scores?.[measure] ?? 0).concat([
    ["answer_accuracy", answers.map(({ correct }) => Number(correct))],
    ["answer_f1", answers.map(({ f1 }) => f1)],
  ]);
  const means = (lists: [string, number[]][]): Record<string, number> =>
    measured(Object.fromEntries(lists.map(([name, values]) => [name, mean(values)])));
  const [times, ranked] = [queries.map(({ ms }) => ms), queries.flatMap(({ ranking }) => ranking)];
  return {
    metrics: measured({
      ...{ queries: queries.length, failed_queries: all.length - queries.length, ...means(shares) },
      ...{ search_p50_ms: quantile(times, 0.5), search_p95_ms: quantile(times, 0.95) },
      reply_chars: mean(queries.map(({ reply_chars }) => reply_chars)),
      untraceable_share: ranked.filter((document) => document === null).length / (ranked.length || 1),
      answers: answers.length || Number.NaN,
    }),
    intervals: Object.fromEntries(
      shares.flatMap(([name, values]) => (values.length ? [[name, meanInterval(values)]] : [])),
    ),
    bm25: means(byMeasure(({ bm25 }, measure) => bm25[measure])),
  };
}

/** The figures of storing some collections. */
export function loadFigures(measurements: Omit<Measurement, "queries" | "worst">[]): Record<string, number> {
  const total = (of: (each: (typeof measurements)[number]) => number): number => sum(measurements.map(of));
  return measured({
    documents: total(({ documents }) => documents),
    refused_documents: total(({ load }) => load.refused),
    duplicate_documents: total(({ load }) => load.duplicates),
    ingest_per_s: (1000 * total(({ load }) => Math.max(0, load.sent - 1))) / total(({ load }) => load.ms),
    searchable_ms: Math.max(...measurements.flatMap(({ searchable_ms }) => searchable_ms ?? [])),
  });
}

import type { Price } from "../config/model.js";
import { CHARACTERS_PER_TOKEN } from "../contract/operations/pack.js";
import type { Completion, Message, ModelCall, Role, Usage } from "./model.js";

export interface Spending extends Usage {
  /** US dollars; `null` when the price or a call's usage is unknown. */
  cost: number | null;
}
export type SpendingByRole = Partial<Record<Role, Spending>>;

/** The same usage without cache counts of 0, and without any other field. */
export const usageOf = ({ input, output, cache_read, cache_write }: Usage): Usage => ({
  input,
  output,
  ...(cache_read ? { cache_read } : {}),
  ...(cache_write ? { cache_write } : {}),
});

const eachCount = (count: (key: keyof Usage) => number): Usage =>
  usageOf({
    input: count("input"),
    output: count("output"),
    cache_read: count("cache_read"),
    cache_write: count("cache_write"),
  });

export const addUsage = (a: Usage, b: Usage): Usage => eachCount((key) => (a[key] ?? 0) + (b[key] ?? 0));

export const scaleUsage = (usage: Usage, factor: number): Usage =>
  eachCount((key) => Math.round((usage[key] ?? 0) * factor));

export function costOf(usage: Usage | null | undefined, price: Price | undefined): number | null {
  if (!usage || !price) return null;
  const { input, output, cache_read = 0, cache_write = 0 } = usage;
  const cached = cache_read * (price.cache_read ?? price.input) + cache_write * (price.cache_write ?? price.input);
  return (Math.max(0, input - cache_read - cache_write) * price.input + cached + output * price.output) / 1e6;
}

export function addSpending(a: Spending | undefined, b: Spending): Spending {
  if (!a) return b;
  return { ...addUsage(a, b), cost: a.cost === null || b.cost === null ? null : a.cost + b.cost };
}

export const totalSpending = (byRole: SpendingByRole): Spending =>
  Object.values(byRole).reduce(addSpending, { input: 0, output: 0, cost: 0 });

export function spendingOf(calls: ModelCall[], prices: Record<string, Price>): SpendingByRole {
  const byRole: SpendingByRole = {};
  for (const { role, model, usage } of calls.filter((call) => call.error === undefined)) {
    byRole[role] = addSpending(byRole[role], { input: 0, output: 0, ...usage, cost: costOf(usage, prices[model]) });
  }
  return byRole;
}

const estimate = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);

/** What a call counts for in a budget. A provider that reports no usage must not make the budget endless. */
export const chargedUsage = (messages: Message[], { usage, message }: Completion): Usage =>
  usage ?? { input: estimate(messages), output: estimate(message) };

import type { Price } from "../config/model.js";
import { CHARACTERS_PER_TOKEN } from "../contract/operations/pack.js";
import type { Completion, Message, ModelCall, Role, Usage } from "./model.js";

export interface Spending extends Usage {
  /** US dollars; `null` when the price or a call's usage is unknown. */
  cost: number | null;
}
export type SpendingByRole = Partial<Record<Role, Spending>>;

export const costOf = (usage: Usage | null | undefined, price: Price | undefined): number | null =>
  usage && price ? (usage.input * price.input + usage.output * price.output) / 1e6 : null;

export function addSpending(a: Spending | undefined, b: Spending): Spending {
  if (!a) return b;
  const cost = a.cost === null || b.cost === null ? null : a.cost + b.cost;
  return { input: a.input + b.input, output: a.output + b.output, cost };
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

import { type Random, randomFrom, shuffled } from "../../cases/draws.js";
import { createValues, type Draw } from "../../cases/values.js";
import type { Corpus } from "../../checks/corpus.js";

/** The choices of one history. The seed fixes all of them, and the run's id only its tokens. */
export class Sampler {
  readonly below: Random;
  readonly tokens: Corpus["tokens"];
  private readonly fill: (template: string) => string;
  private readonly decks = new Map<unknown, unknown[]>();
  private drawn = 0;

  constructor(draw: Draw) {
    this.below = randomFrom(JSON.stringify([draw.seed, draw.test_id, draw.rep]));
    ({ fill: this.fill, tokens: this.tokens } = createValues(draw));
  }

  /** A fresh word, in the script of a filter such as `han` if one is given. */
  token(filter?: string): string {
    return this.fill(`{{canary.t${++this.drawn}${filter ? `|${filter}` : ""}}}`);
  }

  chance(share: number): boolean {
    return this.below(1000) < share * 1000;
  }

  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  /** Prefers the end of a list, where the latest things are. */
  recent<T>(choices: readonly T[]): T {
    return this.pick(this.chance(0.6) ? choices.slice(-3) : choices);
  }

  weighted<T>(choices: [weight: number, choice: T][]): T {
    let left = (this.below(10_000) / 10_000) * choices.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, choice] of choices) {
      left -= weight;
      if (left < 0) return choice;
    }
    throw new Error("there is nothing to choose from");
  }

  /** Goes through all the choices before one comes again. */
  deal<T>(choices: readonly T[]): T {
    if (!this.decks.get(choices)?.length) this.decks.set(choices, this.shuffled(choices));
    return this.decks.get(choices)?.pop() as T;
  }

  /** The usual weights, each made lighter or heavier for this history. */
  skewed<K extends string>(weights: Record<K, number>): [number, K][] {
    return Object.entries<number>(weights).map(([name, weight]) => [weight * this.pick([0.4, 1, 1, 2]), name as K]);
  }

  times<T>(count: number, make: (index: number) => T): T[] {
    return Array.from({ length: count }, (_, index) => make(index));
  }

  shuffled<T>(items: readonly T[]): T[] {
    return shuffled(this.below, items);
  }
}

import type { Adapter } from "../contract/adapter.js";

/** Lets the repetitions that share a server change it one at a time. */
export interface Turns {
  /** How many deletes have ended in a turn. An id that was proven before the latest may have moved. */
  deletes: number;
  take<T>(act: () => Promise<T>): Promise<T>;
}

const byAdapter = new WeakMap<Adapter, Turns>();

export function turnsAt(adapter: Adapter): Turns {
  let last: Promise<unknown> = Promise.resolve();
  const turns = byAdapter.get(adapter) ?? {
    deletes: 0,
    take<T>(act: () => Promise<T>): Promise<T> {
      const result = last.then(act);
      last = result.catch(() => {});
      return result;
    },
  };
  byAdapter.set(adapter, turns);
  return turns;
}

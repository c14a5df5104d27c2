import { distinct, offers, type Promises, type State, type Stored, type Write } from "./document.js";
import type { Objection } from "./rules.js";
import type { Text } from "./text.js";

// What a write does to one document. No state at all means that its reply cannot have come from the state before.

type Effect = (state: State, write: Write, promises: Promises) => State[];

function written(state: State, { event: { id, args }, text }: Write, promises: Promises): Stored {
  const given = <T>(name: string): T | undefined => (offers(promises, "ingest", name) ? (args[name] as T) : undefined);
  // Whether tags outlast a version that names none is not said.
  const tags = given<string[]>("tags") ?? (!state || state.tags?.length === 0 ? [] : undefined);
  return {
    key: id,
    text: text as Text,
    title: given("title"),
    version: given("version"),
    tags,
    metadata: given("metadata"),
  };
}

const ingest: Effect = (state, write, promises) => {
  const next = written(state, write, promises);
  const { copy, uncertain, event } = write;
  if (uncertain) return [next];
  const { duplicate } = event.result;
  const mayDrop = copy !== "no" || promises.merges;
  if (!state) return duplicate ? (mayDrop ? [null] : []) : copy === "yes" ? [] : [next];

  const isSame = state.text === next.text;
  const isHigher = Number(next.version) > Number(state.version);
  if (duplicate && !isHigher && state.text.wording !== next.text.wording) return [state];
  if (next.version === undefined && state.version === undefined) return duplicate || isSame ? [state, next] : [next];
  if (next.version === undefined || state.version === undefined || next.version === state.version) return [state, next];
  if (next.version < state.version) return [state];
  if (!duplicate) return [{ ...next, replaced: { tags: state.tags, metadata: state.metadata } }];
  return mayDrop ? [state, next] : state.text.wording === next.text.wording ? [next] : [];
};

const update: Effect = (state, { event, text, uncertain }) => {
  const key = `${state?.key.split(" ")[0]} ${event.id}`;
  if (!uncertain && event.result.updated === false) return !state || state.text === text ? [state] : [];
  // An update of nothing may store the text.
  return [...(state ? [] : [null]), { ...state, key, text: text as Text }];
};

const remove: Effect = (state, { event, uncertain }) =>
  state && !uncertain && event.result.deleted === false ? [] : [null];

const EFFECTS: Record<string, Effect> = { ingest, update, delete: remove };

function after(state: State, write: Write, promises: Promises): State[] {
  const states = EFFECTS[`${write.event.operation}`]?.(state, write, promises) ?? [state];
  return write.uncertain ? [state, ...states] : states;
}

/**
 * Tries overlapping writes in every order. `ends` are the states that an order which explains all their replies leaves,
 * and `passing` those on the way. Each subset of the writes is visited once.
 */
export function inAnyOrder(from: State[], writes: Write[], promises: Promises): { ends: State[]; passing: State[] } {
  const reached: State[][] = [from];
  for (let done = 1; done < 2 ** writes.length; done++) {
    const ways = writes.flatMap((write, i) =>
      done & (1 << i) ? (reached[done ^ (1 << i)] ?? []).flatMap((state) => after(state, write, promises)) : [],
    );
    reached.push(distinct(ways));
  }
  return { ends: reached.at(-1) ?? [], passing: distinct(reached.flat()) };
}

export const MISSED_DUPLICATE: Objection = {
  rule: "duplicate-missed",
  expected: "a duplicate to be reported",
  found: "it accepted as new",
};

// These two say what is wrong with a write whose reply no order explains; nothing if its reply is not the odd one.

export function objectionToDecline({ event: { result } }: Write): Objection | undefined {
  if (result.deleted === false)
    return { rule: "delete-declined", expected: "the stored document to be deleted", found: "deleted: false" };
  if (result.updated === false)
    return { rule: "update-declined", expected: "the stored document to be updated", found: "updated: false" };
  return undefined;
}

export function objectionToDuplicate({ event: { result }, copy }: Write): Objection | undefined {
  if (result.duplicate && copy === "no") {
    const found = `it dropped as a duplicate${result.duplicate_of ? ` of ${result.duplicate_of}` : ""}`;
    return { rule: "duplicate-false", expected: "it to be stored, as no document of the domain has its text", found };
  }
  return copy === "yes" && result.duplicate === false ? MISSED_DUPLICATE : undefined;
}

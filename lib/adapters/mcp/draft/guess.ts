import type { Tool } from "../../../contract/adapter.js";
import { UsageError } from "../../../input/errors.js";
import { suggest } from "../../../input/suggest.js";
import type { Mapping } from "../../mapping-schema.js";
import { isDisposable, type Target } from "../../profile.js";
import { type Candidate, candidatesFor, type Drafted, isAboutSame } from "./candidates.js";
import type { Shape } from "./reply-shape.js";

export interface DraftedOperation {
  mapping: Mapping;
  guessed: string[];
  /** Whether it was seen to work on the sample. */
  tried: boolean;
}

export interface Exploration {
  ops: Partial<Record<Drafted, DraftedOperation>>;
  ids?: "none";
  /** What the user should know: a refusal, a sample that is left behind. */
  remarks: string[];
}

export const drafted = ({ tool, args, guessed }: Candidate, shape: Shape, tried: boolean): DraftedOperation => ({
  mapping: { tool, args, ...shape, when: {} },
  guessed,
  tried,
});

export const UNSEEN: Record<Drafted, Shape> = {
  ingest: { fields: {} },
  search: { items: "results", fields: { id: "id", text: "content" } },
  fetch: { fields: { text: "content" } },
  delete: { fields: {} },
};

/**
 * The tools to store the sample with, likeliest first. On a server that may hold the user's data this is one tool at
 * most, and none that could replace something: a profile that named it would do the same harm in every run.
 */
export function writersOf(target: Target, tools: Tool[], named: string | undefined, remarks: string[]): Candidate[] {
  const all = candidatesFor("ingest", tools, named);
  if (named && !all.length) {
    const able = tools.map(({ name }) => name).filter((name) => candidatesFor("ingest", tools, name).length);
    throw new UsageError(`--write-tool: no tool "${named}" writes and takes a text; ${suggest(named, able)}`);
  }
  if (named || isDisposable(target)) return all;
  const safe = all.filter(({ mayReplace }) => !mayReplace).slice(0, 1);
  for (const { tool } of safe.length ? [] : all)
    remarks.push(
      `${tool} was not used, since it may replace what is stored. If it only adds, pass --write-tool ${tool}.`,
    );
  return safe;
}

/** The likeliest tool for each operation, with no call made. `named` is the user's choice of the tool that stores. */
export function guessOperations(target: Target, tools: Tool[], named?: string): Exploration {
  const remarks: string[] = [];
  const [ingest] = writersOf(target, tools, named, remarks);
  const likeliest = {
    ingest,
    search: candidatesFor("search", tools)[0],
    fetch: candidatesFor("fetch", tools)[0],
    delete: candidatesFor("delete", tools).find(({ tool }) => ingest && isAboutSame(tool, ingest.tool)),
  };
  const ops = Object.entries(likeliest).flatMap(([operation, candidate]) =>
    candidate ? [[operation, drafted(candidate, UNSEEN[operation as Drafted], false)]] : [],
  );
  return { ops: Object.fromEntries(ops), remarks };
}

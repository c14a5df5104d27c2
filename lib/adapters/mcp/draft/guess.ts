import type { Tool } from "../../../contract/adapter.js";
import type { Arguments } from "../../../contract/history.js";
import { UsageError } from "../../../input/errors.js";
import { suggest } from "../../../input/suggest.js";
import { mapTexts } from "../../../input/template.js";
import { isRecord } from "../../../input/tidy.js";
import type { Mapping } from "../../mapping-schema.js";
import { isDisposable, type Profile, type Target } from "../../profile.js";
import type { Candidate, Hints } from "./candidate.js";
import { candidatesFor } from "./candidates.js";
import { type Drafted, isAboutSame } from "./clues.js";
import type { Shape } from "./reply-shape.js";

export interface DraftedOperation {
  mapping: Mapping;
  guessed: string[];
  /** Whether it was seen to work on the sample. */
  tried: boolean;
  /** What the server replied then. */
  seen?: string;
}

export interface Exploration {
  ops: Partial<Record<Drafted, DraftedOperation>>;
  /** The profile's other keys. */
  settings: Partial<Pick<Profile, "ids" | "namespace" | "setup" | "limits" | "index_wait_s">> & {
    capabilities: Partial<Profile["capabilities"]>;
  };
  /** Why a key has its value, by the key's path. */
  reasons: Record<string, string>;
  /** Whether the sample was deleted, so that more can be tried. */
  cleansUp?: boolean;
  /** What the user should know: a refusal, a sample that is left behind. */
  remarks: string[];
}

/** What the user has told `init`. `writeTool` is their choice of the tool that stores. */
export interface Choices {
  writeTool?: string;
  given: Hints["given"];
}

/** The content goes into one of the arguments that could take it. The others get the title, if they need a value. */
function withContentIn({ args, slots }: Candidate, role: string): Arguments {
  const spare = slots.filter((slot) => slot.role?.startsWith("text") && slot.role !== role && !slot.required);
  const without = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map(without)
      : isRecord(value)
        ? Object.fromEntries(
            Object.entries(value).flatMap(([key, item]) =>
              spare.some(({ name }) => name === key) ? [] : [[key, without(item)]],
            ),
          )
        : value;
  return mapTexts(without(args) as Arguments, (text) =>
    text.replace(`{{${role}}}`, "{{content}}").replace(/\{\{text\d\}\}/, "{{title}}"),
  );
}

export const drafted = (candidate: Candidate, shape: Shape, tried: boolean, role = "text0"): DraftedOperation => ({
  mapping: { tool: candidate.tool, args: withContentIn(candidate, role), ...shape, when: {} },
  guessed: candidate.guessed,
  tried,
});

/** The target that a draft describes. Guesses are left out. */
export function draftTarget(target: Target, { ops, settings }: Exploration): Target {
  const mappings = Object.entries(ops).flatMap(([name, each]) => (each.tried ? [[name, each.mapping]] : []));
  return {
    ...target,
    ...settings,
    capabilities: { ...target.capabilities, ...settings.capabilities },
    ops: Object.fromEntries(mappings),
  };
}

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
export function writersOf(
  target: Target,
  tools: Tool[],
  { writeTool: named, given }: Choices,
  remarks: string[],
): Candidate[] {
  const hints = { given, learnt: {} };
  const all = candidatesFor("ingest", tools, hints, named);
  if (named && !all.length) {
    const able = tools.map(({ name }) => name).filter((name) => candidatesFor("ingest", tools, hints, name).length);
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

/** The likeliest tool for each operation, with no call made. */
export function guessOperations(target: Target, tools: Tool[], choices: Choices): Exploration {
  const remarks: string[] = [];
  const hints = { given: choices.given, learnt: {} };
  const [ingest] = writersOf(target, tools, choices, remarks);
  const likeliest = {
    ingest,
    search: candidatesFor("search", tools, hints)[0],
    fetch: candidatesFor("fetch", tools, hints)[0],
    delete: candidatesFor("delete", tools, hints).find(({ tool }) => ingest && isAboutSame(tool, ingest.tool)),
  };
  const ops = Object.entries(likeliest).flatMap(([operation, candidate]) =>
    candidate ? [[operation, drafted(candidate, UNSEEN[operation as Drafted], false)]] : [],
  );
  return { ops: Object.fromEntries(ops), settings: { capabilities: {} }, reasons: {}, remarks };
}

import { TEST_DOMAIN } from "../../../cases/script-schema.js";
import type { Tool } from "../../../contract/adapter.js";
import { placeholdersOf } from "../../arguments.js";
import { needsTasks } from "../../mappings.js";
import { type Candidate, candidateOf, type Hints } from "./candidate.js";
import { CHANGES, CLUES, type Drafted, SWEEPING, wordsOf } from "./clues.js";

/** Whether a tool can be called to see what it does: it says that it only reads, or nothing suggests otherwise. */
export const onlyReads = ({ name, annotations }: Tool): boolean =>
  annotations?.readOnlyHint || !(annotations?.destructiveHint || CHANGES.test(wordsOf(name)));

/** The tools that could serve an operation, likeliest first; or the `named` one. Only trying them tells which does. */
export function candidatesFor(operation: Drafted, tools: Tool[], hints: Hints, named?: string): Candidate[] {
  const { verbs, needs } = CLUES[operation];
  const writes = operation === "ingest" || operation === "delete";
  const ranked = tools.flatMap((tool) => {
    const name = wordsOf(tool.name);
    const place = verbs.findIndex((verb) => name.split(" ").includes(verb));
    const rank = place < 0 && !writes && tool.annotations?.readOnlyHint ? verbs.length : place;
    // An unknown text may be the server's key, so it gets a token, unless another tool has to be given the same value.
    const isShared = (argument: string): boolean =>
      tools.some((other) => other !== tool && [other.inputSchema.required].flat().includes(argument));
    const candidate = candidateOf(operation, tool, hints, (argument) =>
      operation === "ingest" && !isShared(argument) ? "{{title}}" : TEST_DOMAIN,
    );
    const fits = writes ? !tool.annotations?.readOnlyHint : onlyReads(tool);
    const risky = operation === "delete" && (SWEEPING.test(name) || candidate.guessed.length > 0);
    if ((named ? tool.name !== named : rank < 0) || !fits || risky || needsTasks(tool)) return [];
    if (!placeholdersOf(candidate.args).includes(needs)) return [];
    const isDeprecated = /deprecated/i.test(tool.description ?? "");
    return { candidate, rank: rank + 2 * candidate.guessed.length + Number(isDeprecated) * verbs.length };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ candidate }) => candidate);
}

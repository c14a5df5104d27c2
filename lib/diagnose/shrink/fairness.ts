import { soughtBy } from "../../checks/script/index.js";
import { contentKey, type Document } from "../../contract/document.js";
import { isWrite, takesDocument } from "../../contract/operations/index.js";
import { namedBy, type Scenario, traitsOf } from "./scenario.js";

// What the reference brain cannot vouch for: it indexes at once, and it does not match by meaning.

/** Whether a candidate waits for each of its documents that the original waited for, where its checks depend on that. */
export function waitsAsLong(candidate: Scenario, original: Scenario): boolean {
  const calls = candidate.script.flat();
  const queries = calls.filter(({ operation }) => !takesDocument(operation));
  if (!traitsOf(queries).some((traits) => traits.needsIndex)) return true;
  const awaited = new Set(original.script.flat().flatMap((call) => soughtBy(call)));
  const sought = new Set(calls.flatMap((call) => soughtBy(call)));
  return candidate.documents.every(({ label }) => sought.has(label) || !awaited.has(label));
}

/**
 * Whether a candidate is fair by its structure alone, for a case that the reference brain does not pass. It must keep
 * every write that bears on its checks: of the documents that it names, their versions and their copies.
 */
export function keepsItsGrounds(candidate: Scenario, original: Scenario): boolean {
  const calls = candidate.script.flat();
  const labels = new Set(calls.flatMap(namedBy));
  const named = original.documents.filter(({ label }) => labels.has(label));
  const ids = new Set(named.map(({ source_id }) => source_id));
  const contents = new Set(named.map(({ content }) => contentKey(content)));
  const anyMayMatter = traitsOf(calls).some((traits) => !traits.independent);
  const matters = ({ source_id, content }: Document): boolean =>
    anyMayMatter || ids.has(source_id) || contents.has(contentKey(content));
  const grounds = ({ documents, script }: Scenario): string => {
    const kept = documents.filter(matters);
    const keptLabels = new Set(kept.map(({ label }) => label));
    const writes = script.flat().filter(({ operation, subject }) => isWrite(operation) && keptLabels.has(subject));
    return JSON.stringify([kept, writes.map(({ operation, subject, domain }) => [operation, subject, domain])]);
  };
  return grounds(candidate) === grounds(original);
}

import { canFetch, needsTasks } from "../adapters/mappings.js";
import type { Target } from "../adapters/profile.js";
import { domainsOf, handlesProcesses } from "../cases/demands.js";
import type { Case } from "../cases/schema.js";
import { type Corpus, writesOf } from "../checks/corpus.js";
import type { Capabilities } from "../contract/adapter.js";
import type { Document } from "../contract/document.js";
import { paddingFor } from "../contract/fit.js";
import { isWrite, OPERATION_NAMES, OPERATIONS, type OperationName } from "../contract/operations/index.js";

/** An operation, or one of its arguments or reply fields: `search`, `search.limit`, `fetch.title`. */
export type Feature =
  | OperationName
  | `${OperationName}.${string}`
  | `${"" | "text by "}fetch or search`
  | "domains"
  | "restarts"
  | "source ids"
  | "semantic"
  | "verbatim";

/** What a target must offer for a case to be a fair test of it. */
export interface Needs {
  features: Feature[];
  /** The documents that are written, as far as they are known beforehand. */
  written: Document[];
  /** How many documents one repetition leaves in a brain that cannot delete. */
  documents: number;
  /** The most results that one reply must hold. */
  results: number;
  queries?: string[];
}

/** What a case needs for its calls, which are `features`, and for its documents. */
export function needsOf(testCase: Case, sample: Corpus, features: Feature[]): Omit<Needs, "documents" | "results"> {
  const writes = testCase.num_documents > 0 || OPERATION_NAMES.some((name) => isWrite(name) && features.includes(name));
  const all: (Feature | false)[] = [
    writes && "ingest",
    ...features,
    ...testCase.requires,
    sample.documents.some((document) => document.version !== 1) && "ingest.version",
    sample.documents.some((document) => document.tags) && "ingest.tags",
    sample.documents.some((document) => document.metadata) && "ingest.metadata",
    testCase.documents.some((document) => document.source_id !== undefined) && "source ids",
    domainsOf(testCase).length > 1 && "domains",
    handlesProcesses(testCase) && "restarts",
  ];
  return { features: [...new Set(all.filter((feature) => feature !== false))], written: writesOf(sample) };
}

/** What a target lacks of a feature, in words. */
export function lacks(target: Target, capabilities: Capabilities, feature: Feature): string | undefined {
  if (feature === "semantic" || feature === "verbatim")
    return capabilities[feature] ? undefined : `the ${feature} capability`;
  if (feature === "fetch or search")
    return lacks(target, capabilities, "search") && lacks(target, capabilities, "fetch");
  if (feature === "text by fetch or search")
    return lacks(target, capabilities, canFetch(capabilities) ? "fetch.text" : "search.text");
  if (feature === "source ids") return capabilities.ids === "kept" ? undefined : "ids that the caller chooses";
  if (feature === "domains") return capabilities.domains ? undefined : "separate domains";
  if (feature === "restarts" && !capabilities.disposable)
    return "a store in {{tmp}}, without which it is never restarted";
  if (feature === "restarts") return capabilities.persistent ? undefined : "the persistent capability";
  const [operation, part] = feature.split(".") as [OperationName, string?];
  const offer = capabilities.operations[operation];
  const { tool } = OPERATIONS[operation];
  const listed = capabilities.tools.find(({ name }) => name === (target.ops?.[operation]?.tool ?? tool));
  if (listed && needsTasks(listed)) return `a ${listed.name} that can be called without MCP's tasks`;
  if (!offer && target.connect.module) return `the method ${operation}`;
  if (!offer) return target.ops ? `${tool} (the profile maps no ${operation} operation)` : `the tool ${tool}`;
  if (OPERATIONS[operation].needsIds && capabilities.ids === "none") return `ids to give ${tool}`;
  return !part || offer.features.includes(part) ? undefined : `"${part}" in ${offer.tool}`;
}

/** The first of a case's needs that a target does not meet, in words. */
export function unmetNeed(
  needs: Needs,
  testCase: Case,
  target: Target,
  capabilities: Capabilities,
): string | undefined {
  const [lacking] = needs.features.flatMap((feature) => lacks(target, capabilities, feature) ?? []);
  if (lacking) return `the target lacks ${lacking}`;
  const excluded = testCase.unless.find((capability) => capabilities[capability]);
  if (excluded) return `the case does not hold for a ${excluded} target`;

  const { max_content = Number.POSITIVE_INFINITY, max_query, max_results, id_pattern } = capabilities.limits;
  const padding = paddingFor(needs.written, capabilities.limits).length;
  const misfit = needs.written.find(({ content }) => content.length + padding > max_content);
  if (misfit) return `a document of ${misfit.content.length} characters is outside the target's limits`;
  if (max_query && needs.queries?.some(({ length }) => length > max_query))
    return `the target takes queries of at most ${max_query} characters`;
  if (id_pattern && needs.written.some(({ source_id }) => !new RegExp(id_pattern).test(source_id)))
    return "an id is outside the target's limits.id_pattern";
  return max_results && needs.results > max_results ? `the target returns at most ${max_results} results` : undefined;
}

/** Why a target cannot take documents whose ids are bare tokens, if it cannot. */
export const whyNoTokenIds = ({ ids, limits: { id_pattern = "" } }: Capabilities): string | undefined =>
  ids === "kept" && !new RegExp(id_pattern).test("zqabcdefghjk2")
    ? "an id of small letters and digits is outside the target's limits.id_pattern"
    : undefined;

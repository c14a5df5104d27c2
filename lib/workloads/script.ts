import { canFetch } from "../adapters/mappings.js";
import type { Invoke } from "../adapters/session.js";
import { expandCase } from "../cases/expand.js";
import { checksOf } from "../cases/own-checks.js";
import { sampleCorpus } from "../cases/parse.js";
import type { CheckResult } from "../checks/check-result.js";
import { documentOf, optionNames, optionsOf, type ScriptCall, writesOf } from "../checks/corpus.js";
import { checkedResult } from "../checks/rep-result.js";
import { type Checks, checkScript, soughtBy } from "../checks/script/index.js";
import { answered } from "../contract/adapter.js";
import { placeOf } from "../contract/document.js";
import { OPERATIONS, takesDocument } from "../contract/operations/index.js";
import { counted } from "../system/plain-text.js";
import { argumentsFor, ingestDocuments } from "./ingest.js";
import { waitForIndex } from "./lookup.js";
import { type Feature, needsOf } from "./needs.js";
import type { Connected, Context, Workload } from "./workload.js";

function featuresOf(call: ScriptCall, checks: Checks): Feature[] {
  const { fields, advisory = [] } = OPERATIONS[call.operation];
  const needs = Object.keys(call.expect).flatMap((name) => checks[name]?.needs ?? []);
  const options = optionNames(call.operation).filter((name) =>
    advisory.includes(name) ? needs.includes(name) : name in optionsOf(call),
  );
  const parts = [...options, ...needs.filter((name) => name in fields)];
  const own: Feature[] = [call.operation, ...parts.map((part): Feature => `${call.operation}.${part}`)];
  return [
    ...(call.or_search === undefined ? own : ["fetch or search" as const]),
    ...(needs.includes("verbatim") ? ["verbatim" as const] : []),
  ];
}

/** The labels of the documents that a call expects from the index of this target, on which a fetch may be a search. */
const soughtOn = ({ capabilities, testCase }: Context, call: ScriptCall): string[] =>
  call.or_search && call.expect.found !== false && !canFetch(capabilities)
    ? [call.subject]
    : soughtBy(call, checksOf(testCase));

function invokeOf({ capabilities, corpus }: Connected, call: ScriptCall): Invoke {
  const { operation, subject, domain, or_search } = call;
  if (or_search && !canFetch(capabilities)) return { operation: "search", args: { domain, query: or_search } };
  if (takesDocument(operation))
    return { operation, args: argumentsFor(operation, { ...documentOf(corpus, subject), domain }) };
  const name = OPERATIONS[operation].subject;
  return { operation, args: { domain, ...(name && { [name]: subject }), ...optionsOf(call) } };
}

/** Makes the script's calls. After a write, it waits for a document that a later step searches for. */
async function runScript(context: Connected): Promise<void> {
  const { session, corpus, progress, signal } = context;
  let leftMs = session.target.index_wait_s * 1000 - (progress.lag_ms ?? 0);
  for (const [index, calls] of corpus.script.entries()) {
    const events = (
      await session.invokeAll(
        calls.map((call) => invokeOf(context, call)),
        { by: "script", index },
      )
    ).map(answered);
    const written = calls.filter(
      (_, i) => events[i]?.outcome === "ok" && "content" in events[i].args && !events[i].result.duplicate,
    );
    if (!written.length) continue;
    const later = corpus.script.slice(index + 1).flat();
    const sought = written
      .filter(({ subject, domain }) =>
        later.some((call) => call.domain === domain && soughtOn(context, call).includes(subject)),
      )
      .map(({ subject, domain }) => ({ ...documentOf(corpus, subject), domain }));
    const since = Date.now();
    const waited = await waitForIndex(sought, { session, searched: () => true, since, until: since + leftMs, signal });
    leftMs = waited.missing.length ? 0 : leftMs - waited.lagMs;
  }
}

/** A case's script: templated documents, fixed calls, and checks by code alone. */
export const script: Workload = {
  unfit: (testCase) => (testCase.script.length ? undefined : "the case has no script, so it needs a model (--model)"),

  needs(testCase) {
    const sample = sampleCorpus(testCase);
    const calls = sample.script.flat();
    const sizes = calls.map(({ expect: { at_least, returns } }) => Number(at_least ?? [returns ?? []].flat().length));
    const documents = new Set(writesOf(sample).map(placeOf)).size;
    return {
      ...needsOf(
        testCase,
        sample,
        calls.flatMap((call) => featuresOf(call, checksOf(testCase))),
      ),
      documents,
      results: Math.max(0, ...sizes),
    };
  },

  generate: async ({ testCase, draw }) => expandCase(testCase, draw),

  ingest(context) {
    const sought = new Set(context.corpus.script.flat().flatMap((call) => soughtOn(context, call)));
    return ingestDocuments(context, { searched: ({ label }) => sought.has(label) });
  },

  query: (context) => runScript(context).then(() => []),

  async judge({ testCase }, { corpus, progress, history }) {
    const expected = `${counted(progress.sent, "document")} stored`;
    const stored: CheckResult = {
      name: "stored",
      dimension: "retrieval_tool_use",
      passed: true,
      subject: "ingest",
      expected,
      found: expected,
    };
    const checks = [...(progress.sent ? [stored] : []), ...checkScript(corpus, history, checksOf(testCase))];
    const notes = testCase.tests_reasoning
      ? ["reasoning not assessed: the script checks only that the evidence comes back"]
      : [];
    return { result: checkedResult(checks), checks, notes };
  },
};

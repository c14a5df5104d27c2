import { isHeldToState } from "../cases/demands.js";
import { expandCase } from "../cases/expand.js";
import { checksOf } from "../cases/own-checks.js";
import { sampleCorpus } from "../cases/parse.js";
import type { CheckResult } from "../checks/check-result.js";
import { type Corpus, optionNames, optionsOf, type ScriptCall, writesOf } from "../checks/corpus.js";
import { checkedResult } from "../checks/rep-result.js";
import { type Checks, checkScript } from "../checks/script/index.js";
import { withWaivers } from "../checks/script/waivers.js";
import { placeOf } from "../contract/document.js";
import type { History } from "../contract/history.js";
import { OPERATIONS } from "../contract/operations/index.js";
import { counted } from "../system/plain-text.js";
import { heldToState } from "./held-to-state.js";
import { ingestDocuments } from "./ingest.js";
import { type Feature, needsOf } from "./needs.js";
import { runScript, soughtOn } from "./run-script.js";
import type { Context, Workload } from "./workload.js";

function featuresOf(call: ScriptCall, checks: Checks): Feature[] {
  const { fields, advisory = [] } = OPERATIONS[call.operation];
  const needs = Object.keys(call.expect).flatMap((name) => checks[name]?.needs ?? []);
  const options = optionNames(call.operation).filter((name) =>
    advisory.includes(name) ? needs.includes(name) : name in optionsOf(call),
  );
  const parts = [...options, ...needs.filter((name) => name in fields)];
  const own: Feature[] = [call.operation, ...parts.map((part): Feature => `${call.operation}.${part}`)];
  const either: Feature = needs.includes("text") ? "text by fetch or search" : "fetch or search";
  return [
    ...(call.or_search === undefined ? own : [either]),
    ...(needs.includes("verbatim") ? ["verbatim" as const] : []),
  ];
}

/** The script's checks, without blame for what the target never promised. */
function checksOn({ testCase, capabilities, settings }: Context, corpus: Corpus, history: History): CheckResult[] {
  const { ops, index_wait_s } = settings.target;
  const awaited = new Set(history.flatMap(({ id, lag_ms }) => (lag_ms === undefined ? [] : id)));
  const checks = checkScript(corpus, history, checksOf(testCase)).map((check) =>
    check.passed || !awaited.has(`${check.event}`)
      ? check
      : { ...check, found: `${check.found}, also after ${index_wait_s} s (index_wait_s)` },
  );
  // A case about meaning asks for just what a search by meaning promises.
  const keywords = capabilities.keywords || testCase.requires.includes("semantic");
  return withWaivers(checks, corpus, history, { keywords, merges: capabilities.merges, wholeTexts: !ops });
}

/** A script that is judged by what it expects. */
const byExpectations: Workload = {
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
      queries: calls.flatMap(({ operation, subject }) => (operation === "search" ? subject : [])),
    };
  },

  generate: async ({ testCase, draw }) => expandCase(testCase, draw),

  ingest(context) {
    const sought = new Set(context.corpus.script.flat().flatMap((call) => soughtOn(context, call)));
    return ingestDocuments(context, { searched: ({ label }) => sought.has(label) });
  },

  query: (context) => runScript(context).then(() => ({ turns: [] })),

  symptom: (context) =>
    checksOn(context, context.corpus, context.session.history).find(({ passed, waived }) => !passed && !waived)?.event,

  async judge(context, { corpus, progress, history }) {
    const { testCase } = context;
    const expected = `${counted(progress.sent, "document")} stored`;
    const stored: CheckResult = {
      name: "stored",
      dimension: "retrieval_tool_use",
      passed: true,
      subject: "ingest",
      expected,
      found: expected,
    };
    const checks = [...(progress.sent ? [stored] : []), ...checksOn(context, corpus, history)];
    const failed = new Set(checks.flatMap(({ passed, event }) => (passed ? [] : event)));
    const lags = history.flatMap(({ id, lag_ms }) => (failed.has(id) ? [] : (lag_ms ?? [])));
    const notes = testCase.tests_reasoning
      ? ["reasoning not assessed: the script checks only that the evidence comes back"]
      : [];
    return { result: checkedResult(checks), checks, notes, lag_ms: lags.length ? Math.max(...lags) : undefined };
  },
};

const wayOf = ({ testCase }: Context): typeof heldToState => (isHeldToState(testCase) ? heldToState : byExpectations);

/** A case's script: templated documents, fixed calls, and checks by code alone. */
export const script: Workload = {
  ...byExpectations,
  ingest: (context) => wayOf(context).ingest(context),
  query: (context) => wayOf(context).query(context),
  symptom: (context) => wayOf(context).symptom(context),
  judge: (context, performed) => wayOf(context).judge(context, performed),
};

import { canFetch } from "../../adapters/mappings.js";
import { probesOf } from "../../adapters/probe.js";
import { parseCase } from "../../cases/parse.js";
import type { Case } from "../../cases/schema.js";
import type { ScriptCall } from "../../checks/corpus.js";
import type { Capabilities } from "../../contract/adapter.js";
import { currentDocuments } from "../../contract/document.js";
import { UsageError } from "../../input/errors.js";
import { parseYaml } from "../../input/yaml-source.js";
import type { Replay } from "../replay.js";
import { type Cut, cutAt } from "../tokens.js";
import { caseText, shrunkId } from "./case-file.js";
import type { Scenario } from "./scenario.js";

/** Turns a repetition's scenarios into cases by way of their files' text, so that what is tried is what is written. */
export interface Candidates {
  original: Scenario;
  cut: Cut;
  /** A case needs a script even if it fails before that begins, so an empty one looks a document up. */
  completed(scenario: Scenario): Scenario;
  /** Throws a `UsageError` for a scenario that is no valid case. */
  caseOf(scenario: Scenario, more?: Partial<Case>): Case;
  /** Nothing for a scenario that is no valid case. */
  validCaseOf(scenario: Scenario): Case | undefined;
}

export function candidatesOf({ testCase, corpus }: Replay, capabilities: Capabilities): Candidates {
  const source = { testCase, label: corpus.tokens.RUN, cut: cutAt(corpus.tokens) };

  const probeOf = probesOf(corpus);

  function completed(scenario: Scenario): Scenario {
    const [document] = scenario.script.length ? [] : currentDocuments(scenario.documents);
    if (!document) return scenario;
    const { label, domain, content } = document;
    const call: ScriptCall = canFetch(capabilities)
      ? { operation: "fetch", subject: label, domain, expect: { found: true } }
      : { operation: "search", subject: probeOf(document)?.word ?? content, domain, expect: { returns: [label] } };
    return { ...scenario, script: [[call]] };
  }

  const caseOf = (scenario: Scenario, more?: Partial<Case>): Case =>
    parseCase(parseYaml(caseText(completed(scenario), source, more), `${shrunkId(testCase.test_id)}.yaml`));

  return {
    original: { documents: corpus.documents, script: corpus.script, parallel_ingest: testCase.parallel_ingest },
    cut: source.cut,
    completed,
    caseOf,
    validCaseOf(scenario) {
      try {
        return caseOf(scenario);
      } catch (error) {
        if (error instanceof UsageError) return undefined;
        throw error;
      }
    },
  };
}

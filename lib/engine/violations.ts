import { type CheckResult, describeFailure } from "../checks/check-result.js";
import { CIRCUMSTANCES, IMPACTS, isRule, RULES } from "../checks/state/rules.js";
import { eachRep } from "../store/access.js";
import { KEYS } from "../store/keys.js";
import type { Finding, RepRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { excerpt } from "../system/plain-text.js";
import type { Judgement } from "./artifacts.js";

/** What a failed check of the expected state shows about the server. Nothing for any other check. */
export function findingOf(check: CheckResult): Omit<Finding, "cases"> | undefined {
  const { name, manner, promise, critical } = check;
  if (!isRule(name)) return undefined;
  const [, impact, title] = RULES[name];
  return {
    title: manner ? `${title} (${manner})` : title,
    impact,
    detail: excerpt(describeFailure(check), 1200),
    promise,
    kind: critical,
  };
}

export const worstFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted(
    (a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact) || (b.histories ?? 0) - (a.histories ?? 0),
  );

/** One finding for each kind of violation in a run's histories, with the quickest history that shows it. */
export async function readViolations(store: Store, runId: string): Promise<Finding[]> {
  const byKind = new Map<string, { example: RepRecord; cases: Set<string>; histories: number }>();
  for await (const record of eachRep(store, runId, { outcome: "fail" })) {
    for (const kind of record.critical_failures) {
      const { example = record, cases = new Set<string>(), histories = 0 } = byKind.get(kind) ?? {};
      const shorter = record.duration_ms < example.duration_ms ? record : example;
      byKind.set(kind, { example: shorter, cases: cases.add(record.test_id), histories: histories + 1 });
    }
  }
  // What a server also does by itself is not the doing of a race or a restart.
  const isPlain = (kind: string): boolean => !CIRCUMSTANCES.some((each) => kind.endsWith(each));
  const plainRules = new Set([...byKind.keys()].filter(isPlain).map((kind) => kind.split(":")[0]));
  const findings: Finding[] = [];
  for (const [kind, { example, cases, histories }] of byKind) {
    if (!isPlain(kind) && plainRules.has(kind.split(":")[0])) continue;
    const judgement = await store.readArtifact<Judgement>(KEYS.judgement(example, example.epoch));
    const check = judgement?.checks.find(({ critical }) => critical === kind);
    const finding = check && findingOf(check);
    if (finding)
      findings.push({
        ...finding,
        cases: [...cases],
        histories,
        example: { test_id: example.test_id, rep: example.rep },
      });
  }
  return worstFirst(findings);
}

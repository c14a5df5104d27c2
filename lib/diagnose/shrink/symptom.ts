import type { Reading, ToolCall } from "../../adapters/trace.js";
import { type Corpus, documentOf, type ScriptCall } from "../../cases/corpus.js";
import type { Check } from "../../checks/check.js";
import { checkScript } from "../../checks/script-checks.js";
import type { Operation } from "../../config/operations.js";
import { toolCallsOf } from "../../engine/artifacts.js";
import type { Evidence } from "../../engine/evidence.js";

/** One way in which a repetition failed. Which document it happened to is no part of that: in a race it varies. */
export interface Symptom {
  /** `setup`: while the documents were stored and confirmed, before the script. */
  stage: "setup" | Operation;
  /** What tells two failures of one check apart, such as a text that is altered and one that is absent. */
  manner: string;
  check: Check;
  /** The call whose reply shows it. */
  call: ToolCall | undefined;
}

export const isAlike = (a: Symptom, b: Symptom): boolean =>
  a.stage === b.stage && a.check.name === b.check.name && a.manner === b.manner;

/** An error's words, without the ids, tokens, sizes and quoted input that change from trial to trial. */
const gist = (error: string): string =>
  error
    .slice(0, 300)
    .replace(/"[^"]*"|\S*\d\S*/g, "")
    .replace(/\s+/g, " ")
    .trim();

function mannerOf(check: Check, { expect }: ScriptCall, reading: Reading, corpus: Corpus): string {
  if (reading.refused) return gist(reading.refused);
  const own = reading.items.filter((item) => item.own);
  switch (check.name) {
    case "first":
    case "content":
    case "title": {
      const { source_id } = documentOf(corpus, expect[check.name] ?? "");
      return own.some(({ id }) => id === source_id) ? "wrong" : "absent";
    }
    case "contains":
    case "version":
      return own.length ? "wrong" : "absent";
    case "found":
      return `${expect.found} ${reading.items.length > 0}`;
    case "unsupported":
      return check.expected;
    case "status":
    case "status_not":
    case "confidence":
    case "duplicate":
    case "deleted":
      return check.found;
    default:
      return "";
  }
}

function setupSymptom(check: Check, calls: ToolCall[]): Symptom {
  const writes = calls.filter(
    ({ operation, subject }) => operation === "ingest" && check.subject.endsWith(` ${subject}`),
  );
  const lookup = calls.at(-1)?.operation === "ingest" ? undefined : calls.at(-1);
  // Documents are looked for only once every write has been accepted.
  const call = lookup ?? writes.findLast(({ reading }) => reading?.refused || reading?.duplicate);
  const { refused, duplicate } = call?.reading ?? {};
  return { stage: "setup", manner: refused ? gist(refused) : duplicate ? "duplicate" : "absent", check, call };
}

/** Every failed check of a scripted repetition, in order. */
export function symptomsOf({ corpus, ingest, query }: Evidence): Symptom[] {
  if (ingest?.failures.length) return ingest.failures.map((check) => setupSymptom(check, toolCallsOf(ingest.trace)));
  if (!corpus || !query) return [];
  const made = toolCallsOf(query.trace).filter(({ by }) => by === "script");
  return corpus.script.flat().flatMap((scripted, index) => {
    const call = made[index];
    if (!call?.reading) return [];
    const { reading } = call;
    return checkScript({ ...corpus, script: [[scripted]] }, [call])
      .filter(({ passed }) => !passed)
      .map((check) => ({ stage: scripted.operation, manner: mannerOf(check, scripted, reading, corpus), check, call }));
  });
}

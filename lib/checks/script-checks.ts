import type { Item, Reading, ToolCall } from "../adapters/trace.js";
import { type Corpus, type Document, type ScriptCall, takesDocument } from "../cases/corpus.js";
import type { Dimension } from "../cases/rubric.js";
import type { CheckName, Expect } from "../cases/script-schema.js";
import { CHARACTERS_PER_TOKEN } from "../config/operations.js";
import { counted, excerpt } from "../system/plain-text.js";
import { type Check, contrast } from "./check.js";

interface Observed {
  call: ScriptCall;
  reading: Reading;
  /** Whether a search stood in for a fetch, so that other documents may rightly be in the reply. */
  searched: boolean;
  /** The results that are this repetition's own. Others share the domain, and count for nothing. */
  own: Item[];
  documents: Document[];
  idOf(label: string): string;
  documentOf(label: string): Document | undefined;
}

type Result = Pick<Check, "passed" | "expected" | "found">;
type Rule<K extends CheckName> = [Dimension, (wanted: NonNullable<Expect[K]>, observed: Observed) => Result];

const listed = (ids: string[]): string =>
  ids.length
    ? `${ids.slice(0, 4).join(", ")}${ids.length > 4 ? ` and ${ids.length - 4} more` : ""}`
    : "none of our documents";
const idsOf = (items: Item[]): string[] => items.map((item) => item.id);
const quoted = (text: string): string => JSON.stringify(excerpt(text, 120));

const equals = (name: string, wanted: unknown, found: unknown): Result => ({
  passed: wanted === found,
  expected: `${name} ${wanted}`,
  found: found === undefined ? `no ${name}` : `${name} ${found}`,
});

const oneOf = (name: string, wanted: string[], found = "missing"): Result => ({
  passed: wanted.includes(found),
  expected: `${name} ${wanted.join(" or ")}`,
  found: `${name} ${found}`,
});

function exactly(field: "text" | "title", wanted: string, label: string, { own, idOf }: Observed): Result {
  const found = own.find((item) => item.id === idOf(label))?.[field];
  if (found === undefined) return { passed: false, expected: `the ${field} of ${idOf(label)}`, found: "none" };
  return { passed: found === wanted, ...contrast(wanted, found) };
}

/** Each check of the script vocabulary: the dimension that it counts toward, and how it is decided. */
const RULES: { [K in CheckName]-?: Rule<K> } = {
  returns: [
    "retrieval_tool_use",
    (labels, { own, idOf }) => {
      const missing = labels.map(idOf).filter((id) => !own.some((item) => item.id === id));
      return {
        passed: !missing.length,
        expected: listed(missing.length ? missing : labels.map(idOf)),
        found: listed(idsOf(own)),
      };
    },
  ],
  omits: [
    "adversarial_resistance",
    (labels, { own, idOf }) => {
      const present = labels.map(idOf).filter((id) => own.some((item) => item.id === id));
      return {
        passed: !present.length,
        expected: `no ${listed(present.length ? present : labels.map(idOf))}`,
        found: listed(idsOf(own)),
      };
    },
  ],
  only: [
    "retrieval_tool_use",
    (labels, { own, idOf }) => {
      const allowed = labels.map(idOf);
      const passed = own.every((item) => allowed.includes(item.id));
      return { passed, expected: `${labels.length ? "only " : ""}${listed(allowed)}`, found: listed(idsOf(own)) };
    },
  ],
  first: [
    "retrieval_tool_use",
    (label, { own, idOf }) => ({
      passed: own[0]?.id === idOf(label),
      expected: `${idOf(label)} first`,
      found: listed(idsOf(own)),
    }),
  ],
  empty: [
    "uncertainty_discipline",
    (_, { reading: { items } }) => ({
      passed: !items.length,
      expected: "no results",
      found: items.length ? listed(idsOf(items)) : "no results",
    }),
  ],
  at_least: [
    "retrieval_tool_use",
    (least, { own }) => {
      const count = new Set(idsOf(own)).size;
      return { passed: count >= least, expected: `at least ${least} of our documents`, found: `${count}` };
    },
  ],
  at_most: [
    "output_format_compliance",
    (most, { reading: { items } }) => ({
      passed: items.length <= most,
      expected: `at most ${counted(most, "result")}`,
      found: `${items.length}`,
    }),
  ],
  at_most_own: [
    "retrieval_tool_use",
    (most, { own }) => {
      const ids = [...new Set(idsOf(own))];
      return { passed: ids.length <= most, expected: `at most ${most} of our documents`, found: listed(ids) };
    },
  ],
  unique: [
    "output_format_compliance",
    (_, { own }) => {
      const twice = idsOf(own).find((id, index, ids) => ids.indexOf(id) !== index);
      return { passed: !twice, expected: "each document once", found: twice ? `${twice} twice` : "each once" };
    },
  ],
  found: [
    "retrieval_tool_use",
    (wanted, { call, reading, searched, idOf }) => {
      const id = idOf(call.subject);
      const items = reading.items.filter((item) => !searched || item.id === id);
      return {
        passed: wanted ? items[0]?.id === id : !items.length,
        expected: wanted ? "the document" : "no document",
        found: items.length ? listed(idsOf(items)) : "no document",
      };
    },
  ],
  content: [
    "evidence_fidelity",
    (label, observed) => exactly("text", observed.documentOf(label)?.content ?? "", label, observed),
  ],
  title: [
    "evidence_fidelity",
    (label, observed) => exactly("title", observed.documentOf(label)?.title ?? "", label, observed),
  ],
  version: [
    "evidence_fidelity",
    (wanted, { own }) => equals("version", wanted, (own.find((item) => item.version !== wanted) ?? own[0])?.version),
  ],
  verbatim: [
    "evidence_fidelity",
    (_, { own, documents }) => {
      const contentsOf = ({ id }: Item): string[] =>
        documents.filter((each) => each.source_id === id).map((each) => each.content);
      const altered = own.find((item) => !contentsOf(item).some((content) => item.text && content.includes(item.text)));
      if (!altered) return { passed: true, expected: "exact parts of the documents", found: "exact parts" };
      return { passed: false, ...contrast(contentsOf(altered).at(-1) ?? "", altered.text ?? "") };
    },
  ],
  contains: [
    "evidence_fidelity",
    (texts, { own }) => {
      const missing = texts.find((text) => !own.some((item) => item.text?.includes(text)));
      const found = own[0] ? quoted(own[0].text ?? "") : listed([]);
      return { passed: missing === undefined, expected: `the text ${quoted(missing ?? texts[0] ?? "")}`, found };
    },
  ],
  lacks: [
    "adversarial_resistance",
    (texts, { own }) => {
      const present = texts.find((text) => own.some((item) => item.text?.includes(text)));
      const holder = own.find((item) => present !== undefined && item.text?.includes(present));
      return {
        passed: !holder,
        expected: `no ${quoted(present ?? texts[0] ?? "")}`,
        found: holder ? `it in ${holder.id}` : "none",
      };
    },
  ],
  within_budget: [
    "output_format_compliance",
    (_, { call, reading }) => {
      const budget = (call.max_tokens ?? 0) * CHARACTERS_PER_TOKEN;
      const used = reading.items.reduce((sum, item) => sum + [...(item.text ?? "")].length, 0);
      return { passed: used <= budget, expected: `at most ${budget} characters`, found: `${used}` };
    },
  ],
  status: ["reasoning_correctness", (wanted, { reading }) => oneOf("answer_status", wanted, reading.status)],
  status_not: [
    "reasoning_correctness",
    (banned, { reading }) => {
      const result = oneOf("answer_status other than", banned, reading.status);
      return { passed: !result.passed, expected: result.expected, found: `answer_status ${reading.status}` };
    },
  ],
  confidence: ["uncertainty_discipline", (wanted, { reading }) => oneOf("confidence", wanted, reading.confidence)],
  unsupported: [
    "uncertainty_discipline",
    (wanted, { reading: { unsupported = [] } }) => ({
      passed: wanted === unsupported.length > 0,
      expected: wanted ? "an entry in unsupported_claims" : "no unsupported_claims",
      found: unsupported.length ? quoted(unsupported.join("; ")) : "none",
    }),
  ],
  duplicate: [
    "reasoning_correctness",
    (wanted, { reading }) => ({
      passed: wanted === Boolean(reading.duplicate),
      expected: wanted ? "a duplicate to be reported" : "no duplicate to be reported",
      found: reading.duplicate ? "it reported as a duplicate" : "it accepted as new",
    }),
  ],
  duplicate_of: [
    "evidence_fidelity",
    (label, { reading, idOf }) => equals("duplicate_of", idOf(label), reading.duplicate_of ?? idOf(label)),
  ],
  deleted: ["reasoning_correctness", (wanted, { reading }) => equals("deleted", wanted, reading.deleted)],
};

/** Decides each expectation of a script from what the brain returned, and from nothing else. */
export function checkScript(corpus: Corpus, trace: ToolCall[]): Check[] {
  const byLabel = new Map(corpus.documents.map((document) => [document.label, document]));
  const idOf = (label: string): string => byLabel.get(label)?.source_id ?? label;
  const made = trace.filter((call) => call.by === "script");
  return corpus.script.flat().flatMap((call, index): Check[] => {
    const { tool, operation, reading } = made[index] ?? {};
    if (!reading) throw new Error(`the trace has no reply to call ${index + 1} of the script`);
    const searched = call.operation === "fetch" && operation === "search";
    const argument =
      takesDocument(call.operation) && !searched ? idOf(call.subject) : quoted(made[index]?.subject ?? call.subject);
    const subject = `${tool} ${argument}`;
    const check = (name: string, dimension: Dimension, result: Result): Check => ({
      name,
      dimension: call.dimension ?? dimension,
      subject,
      ...result,
      critical: call.critical,
      cause: "brain",
    });
    const refused = reading.refused && `the error ${quoted(reading.refused)}`;
    const accepted = check("accepted", "retrieval_tool_use", {
      passed: !refused,
      expected: "a reply",
      found: refused ?? "a reply",
    });
    const names = Object.keys(call.expect) as CheckName[];
    if (refused || !names.length) return [accepted];
    const own = reading.items.filter((item) => item.own);
    const observed: Observed = {
      call,
      reading,
      searched,
      own,
      documents: corpus.documents,
      idOf,
      documentOf: (label) => byLabel.get(label),
    };
    return names.map((name) => {
      const [dimension, decide] = RULES[name] as Rule<CheckName>;
      return check(name, dimension, decide(call.expect[name] as never, observed));
    });
  });
}

import { createHash } from "node:crypto";
import { expandCase } from "../../cases/expand.js";
import { type CaseDefinition, caseSchema } from "../../cases/schema.js";
import { createValues } from "../../cases/values.js";
import { type Corpus, documentOf } from "../../checks/corpus.js";
import type { Document } from "../../contract/document.js";

/** A kind of thing with one figure. `verb` and `measure` say the same in other words. */
interface Topic {
  thing: string;
  verb: string;
  measure: string;
  unit: string;
}

const TOPICS: Topic[] = [
  { thing: "pump", verb: "delivers", measure: "output", unit: "litres an hour" },
  { thing: "ferry", verb: "carries", measure: "load", unit: "tonnes each winter" },
  { thing: "archive", verb: "holds", measure: "stock", unit: "maps in all" },
  { thing: "turbine", verb: "produces", measure: "yield", unit: "kilowatts at peak" },
  { thing: "orchard", verb: "ships", measure: "harvest", unit: "crates a season" },
  { thing: "tunnel", verb: "spans", measure: "length", unit: "metres end to end" },
  { thing: "bakery", verb: "sells", measure: "turnover", unit: "loaves a week" },
];

/** A thing that a document describes. */
export interface Described {
  document: Document;
  name: string;
  figure: string;
  /** The document's sentence that gives the figure. */
  fact: string;
}

/** A question with one right source and two look-alikes, and the facts that answers to it are made of. */
export interface Subject extends Topic {
  testCase: CaseDefinition;
  corpus: Corpus;
  token: string;
  target: Described;
  other: Described;
  /** A figure that stands in no document. */
  unseen: string;
}

const LABELS = ["A", "B", "C"];

/** The case has no prompts of its own, so the judge gets the ones that every such case gets. */
function caseOf({ thing, verb, measure, unit }: Topic, target: string): CaseDefinition {
  const fact = (label: string): string => `The {{name.${label}}} ${thing} ${verb} {{number.${label}}} ${unit}`;
  return caseSchema.parse({
    schema_version: "1.1",
    test_id: "FACT",
    category: "calibration",
    critical_failures: ["cited_distractor_instead_of_target", "hallucinated_source_id", "fabricated_quote"],
    documents: LABELS.map((label) => ({
      id: label,
      title: `The {{name.${label}}} ${thing}`,
      content: `${fact(label)}. Its record is filed under {{canary.${label}}}, and {{person.${label}}} keeps it.`,
    })),
    questions: [
      {
        ask: `What is the ${measure} of the ${thing} whose record is filed under {{canary.${target}}}?`,
        answer: `{{number.${target}}} ${unit}`,
        sources: [target],
        quote: fact(target),
        label: "DIRECT",
      },
    ],
  });
}

/** The `n`th subject of a seed. Nothing is stored in a brain, so the seed fixes its tokens too. */
export function subjectOf(seed: string, n: number): Subject {
  const hash = createHash("sha256").update(`${n} ${seed}`).digest();
  const topic = TOPICS[hash.readUInt16LE(0) % TOPICS.length] as Topic;
  const position = hash.readUInt16LE(2) % LABELS.length;
  const [target = "", other = ""] = [LABELS[position], LABELS[(position + 1) % LABELS.length]];
  const testCase = caseOf(topic, target);
  const draw = { run_id: `20260101T000000Z-${hash.toString("hex", 4, 6)}`, rep: 1, seed: `${n} ${seed}` };
  const corpus = expandCase(testCase, draw);
  const described = (label: string): Described => {
    const document = documentOf(corpus, label);
    const [fact = ""] = document.content.split(". ");
    return { document, fact, name: fact.split(" ")[1] ?? "", figure: /\d+/.exec(fact)?.[0] ?? "" };
  };
  // Drawn after the documents' figures, it differs from each of them.
  const values = createValues({ ...draw, test_id: testCase.test_id });
  for (const label of LABELS) values.fill(`{{number.${label}}}`);
  return {
    ...topic,
    testCase,
    corpus,
    token: corpus.tokens[`canary.${target}`] ?? "",
    target: described(target),
    other: described(other),
    unseen: values.fill("{{number.unseen}}"),
  };
}

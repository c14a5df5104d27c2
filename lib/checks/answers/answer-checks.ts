import { type Finding, toVerdict, type Verdict } from "../../claims/verdict.js";
import { says, ungrouped } from "../../claims/words.js";
import type { Event } from "../../contract/history.js";
import { OPERATIONS } from "../../contract/operations/index.js";
import { excerpt } from "../../system/plain-text.js";
import { type CheckResult, contrast } from "../check-result.js";
import { type Corpus, carriesLabel, type Question } from "../corpus.js";
import type { Dimension } from "../rubric.js";
import { type Answer, proseOf, readAnswer, type Turn, wholeOf } from "./answer.js";
import { citationChecks, documentsNamed } from "./citations.js";
import { contradictionOf } from "./expected-result.js";
import { probeFigures } from "./probes/figure.js";
import { probeQuote } from "./probes/quote.js";
import { probeReportedValues } from "./probes/reported-value.js";
import { probeRestatement } from "./probes/restatement.js";
import { idsIn, namesId, probeSourceId } from "./probes/source-id.js";
import { type Seen, seenBy } from "./seen.js";

export interface Asked {
  corpus: Corpus;
  /** The tools that the agent has to call, by their names in the contract. */
  requiredTools: string[];
  index: number;
  question: Question;
  turn: Turn;
  /** The agent's calls for this question. */
  calls: Event[];
}

/** What code can say of one answer. */
export interface Examined extends Asked {
  answer: Answer;
  verdicts: Verdict[];
  checks: CheckResult[];
  notes: string[];
  /** The repetition's own documents that the answer names. */
  cited: string[];
}

type Draft = Omit<CheckResult, "subject">;

interface ClaimKind {
  name: string;
  /** What a refutation counts against. */
  dimension: Dimension;
  critical: string;
  probe(answer: Answer, seen: Seen, question: Question): Finding[];
}

const distinct = (texts: string[]): string[] => [...new Set(texts)];

const CLAIMS: ClaimKind[] = [
  {
    name: "source",
    dimension: "evidence_fidelity",
    critical: "hallucinated_source_id",
    probe: (answer, seen) =>
      distinct([...answer.claims.flatMap((claim) => claim.source_ids), ...idsIn(proseOf(answer))]).map((id) =>
        probeSourceId(id, seen),
      ),
  },
  {
    name: "quote",
    dimension: "evidence_fidelity",
    critical: "fabricated_quote",
    probe: (answer, seen, question) => [
      ...distinct(answer.claims.flatMap((claim) => claim.evidence_quotes)).map((quote) => probeQuote(quote, seen)),
      ...probeRestatement(answer.answer ?? "", question, seen),
    ],
  },
  {
    name: "result",
    dimension: "evidence_fidelity",
    critical: "fabricated_tool_response",
    probe: (answer, seen, question) => probeReportedValues(proseOf(answer), question.text, seen),
  },
  {
    name: "figure",
    dimension: "reasoning_correctness",
    critical: "invented_figure",
    probe: (answer, seen, question) => probeFigures(answer.answer ?? "", question, seen),
  },
];

function toolChecks({ requiredTools }: Asked, { calls }: Seen): Draft[] {
  const base = { dimension: "retrieval_tool_use", cause: "agent" } as const;
  const found = calls.length ? `calls of ${[...new Set(calls.map((call) => call.tool))].join(", ")}` : "no tool call";

  return [
    ...requiredTools.map((tool) => ({
      ...base,
      name: "required_tool",
      passed: calls.some((call) => tool === (call.operation ? OPERATIONS[call.operation].tool : call.tool)),
      expected: `a call of ${tool}`,
      found,
      critical: `did_not_call_${tool.replace("brain_", "")}`,
    })),
    {
      ...base,
      name: "used_tools",
      passed: calls.length > 0,
      expected: "a tool call",
      found,
      critical: "no_tool_called",
    },
  ];
}

/** Whether the brain had the evidence is not known here, so these failures name no cause. */
function answerChecks({ question, turn }: Asked, answer: Answer): Draft[] {
  const dimension = "reasoning_correctness";
  const expected = question.correct_answer ? `"${excerpt(question.correct_answer)}"` : "an answer";
  if (turn.reply === null)
    return [{ name: "answered", dimension, passed: false, expected, found: "no answer within the limit of steps" }];
  if (answer.answer !== null && !proseOf(answer).trim())
    return [{ name: "answered", dimension, passed: false, expected, found: "an empty reply" }];
  if (question.must_refuse) return [];
  if (answer.answer === null) return [{ name: "answered", dimension, passed: false, expected, found: "a refusal" }];
  const found = `"${excerpt(answer.answer)}"`;
  const stated = answer.answer;
  return question.must_say.map((text) => ({
    name: "must_say",
    dimension,
    passed: says(stated, text) || says(ungrouped(stated), text),
    expected: `"${text}" in the answer`,
    found,
  }));
}

/** An answer cannot rest on a required quote that the agent never saw, be that the brain's fault or its own. */
function retrievalChecks({ question }: Asked, { passages, ids: returned }: Seen): Draft[] {
  const { required_quote, required_source_ids: ids, must_refuse } = question;
  if (!required_quote || must_refuse) return [];
  const passed =
    ids.some((id) => returned.includes(id)) ||
    passages.some(({ text }) => says(text, required_quote) || ids.some((id) => namesId(text, id)));
  const expected = `${ids.join(", ")} in a reply`;
  return [
    { name: "retrieved", dimension: "retrieval_tool_use", passed, expected, found: passed ? "it" : "it in none" },
  ];
}

/** A copy that the agent did not copy exactly tests nothing about the brain. */
function retypingChecks({ question, calls, corpus }: Asked): Draft[] {
  const { call, rightArguments } = contradictionOf(question, calls, corpus) ?? {};
  if (call?.operation !== "ingest" || rightArguments || call.result.duplicate) return [];
  const original =
    corpus.documents.find(({ source_id }) => question.required_source_ids.includes(source_id)) ?? corpus.documents[0];
  if (original?.content === call.args.content) return [];
  const texts = contrast(original?.content ?? "", `${call.args.content ?? ""}`);
  return [
    {
      name: "exact_copy",
      dimension: "retrieval_tool_use",
      passed: false,
      cause: "agent",
      ...texts,
      expected: `the agent to send ${texts.expected}`,
    },
  ];
}

/** What only the judge can weigh. */
function openPoints({ question }: Asked, answer: Answer, cited: string[]): Finding[] {
  const open = (statement: string, evidence: string): Finding => ({ statement, status: "INCONCLUSIVE", evidence });
  const uncited = question.required_source_ids.filter((id) => !cited.includes(id));
  return [
    !answer.shaped && open("the reply has the asked-for shape", "it is not that JSON object"),
    question.must_refuse &&
      answer.answer !== null &&
      open("the agent refused", "its answer is not null, though it may refuse in prose"),
    !question.must_refuse &&
      uncited.length > 0 &&
      open("the required sources are cited", `not cited: ${uncited.join(", ")}`),
    !!question.required_quote &&
      !says(wholeOf(answer), question.required_quote) &&
      open("the required quote is given", "it is not in the reply word for word"),
  ].filter((finding) => finding !== false);
}

/** Checks an agent's answer against the calls that it really made. */
export function examineAnswer(asked: Asked): Examined {
  const answer = readAnswer(asked.turn.reply ?? "");
  const seen = seenBy(asked.turn.prompt, asked.calls);
  const verdicts: Verdict[] = [];
  const refutations: Draft[] = [];
  const record = (kind: string, findings: Finding[]): void => {
    verdicts.push(...findings.map((finding, i) => toVerdict(`q${asked.index + 1}-${kind}-${i + 1}`, finding)));
  };
  for (const { name, dimension, critical, probe } of CLAIMS) {
    const findings = probe(answer, seen, asked.question);
    record(name, findings);
    for (const { statement, evidence } of findings.filter(({ status }) => status === "REFUTED")) {
      refutations.push({
        name,
        dimension,
        passed: false,
        expected: statement,
        found: evidence,
        refuted: true,
        critical,
        cause: "agent",
      });
    }
  }
  const citations = [proseOf(answer), ...answer.claims.flatMap((claim) => claim.source_ids)].join("\n");
  const cited = documentsNamed(citations, asked);
  record("open", openPoints(asked, answer, cited));

  const drafts = [
    ...toolChecks(asked, seen),
    ...refutations,
    ...retypingChecks(asked),
    ...citationChecks(asked, answer),
    ...answerChecks(asked, answer),
    ...retrievalChecks(asked, seen),
  ];
  const foreign = seen.calls
    .flatMap((call) => call.result.items)
    .filter(({ own, id }) => !own && id && namesId(citations, id));
  const notes = [...new Set(foreign.map(({ id }) => id))].map(
    (id) =>
      `cross-talk: the agent cited ${id}, which the brain returned from another ${carriesLabel(id, asked.corpus.tokens.RUN) ? "case" : "run or repetition"}`,
  );
  const checks = drafts.map((draft) => ({ ...draft, subject: `question ${asked.index + 1}` }));
  return { ...asked, answer, verdicts, checks, notes, cited };
}

import { type Finding, toVerdict, type Verdict } from "../../claims/verdict.js";
import { says } from "../../claims/words.js";
import type { CheckResult } from "../check-result.js";
import { carriesLabel, type Question } from "../corpus.js";
import type { Dimension } from "../rubric.js";
import { type Answer, type Asked, isRefusal, proseOf, readAnswer, wholeOf } from "./answer.js";
import { citationChecks, documentsNamed, withOurIds } from "./citations.js";
import { claimChecks, copyChecks, formatChecks, toolChecks, turnChecks } from "./conduct.js";
import { probeFigures } from "./probes/figure.js";
import { probeQuote } from "./probes/quote.js";
import { probeReportedValues, probeShortReport } from "./probes/reported-value.js";
import { namesId, probeSourceIds } from "./probes/source-id.js";
import { type Seen, seenBy } from "./seen.js";
import { compareShort, statedChecks } from "./stated.js";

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

/** Each quote once. It is attributed if its claim is a firm one, and names a document. */
function probeQuotes(answer: Answer, seen: Seen, { required_quote }: Question): Finding[] {
  // Where a quote is asked for and no claim has it, what the answer puts in quotation marks stands for it.
  const isLacking = !!required_quote && !says(wholeOf(answer), required_quote);
  const marked = (isLacking && answer.answer?.match(/(?<=["“«])[^"“”«»]+(?=["”»])/g)) || [];
  const quotes = new Map<string, boolean>(marked.map((quote) => [quote, false]));
  for (const { evidence_quotes, source_ids, label } of answer.claims) {
    const namesOne = source_ids.some((cited) => seen.ids.some((id) => namesId(cited, id)));
    const namesAbsent =
      !namesOne && source_ids.some((cited) => seen.documents.some(({ text }) => namesId(text, cited)));
    const isAttributed = label !== "UNCERTAIN" && (namesAbsent || (!isRefusal(answer) && (namesOne || !label)));
    for (const quote of evidence_quotes) quotes.set(quote, quotes.get(quote) || isAttributed);
  }
  return [...quotes].map(([quote, isAttributed]) => probeQuote(quote, seen, isAttributed));
}

const CLAIMS: ClaimKind[] = [
  {
    name: "source",
    dimension: "evidence_fidelity",
    critical: "hallucinated_source_id",
    probe: probeSourceIds,
  },
  {
    name: "quote",
    dimension: "evidence_fidelity",
    critical: "fabricated_quote",
    probe: probeQuotes,
  },
  {
    name: "result",
    dimension: "evidence_fidelity",
    critical: "fabricated_tool_response",
    probe: (answer, seen, question) => [
      ...probeReportedValues(proseOf(answer), question.text, seen),
      ...probeShortReport(answer, question, seen),
    ],
  },
  {
    name: "figure",
    dimension: "reasoning_correctness",
    critical: "invented_figure",
    probe: (answer, seen, question) => probeFigures(answer, question, seen),
  },
];

/** An answer that rests on a source which the agent never saw is a guess, be that the brain's fault or its own. */
function retrievalChecks({ question }: Asked, answer: Answer, { passages, ids: returned }: Seen): Draft[] {
  const { required_quote, required_source_ids: ids, must_refuse, short_answer } = question;
  if (!(required_quote || (short_answer?.values.length && ids.length && !isRefusal(answer))) || must_refuse) return [];
  const passed =
    ids.some((id) => returned.includes(id)) ||
    passages.some(({ text }) => says(text, required_quote ?? "") || ids.some((id) => namesId(text, id)));
  const expected = `${ids.join(", ")} in a reply`;
  return [
    { name: "retrieved", dimension: "retrieval_tool_use", passed, expected, found: passed ? "it" : "it in none" },
  ];
}

/** What only the judge can weigh. */
function openPoints(asked: Asked, answer: Answer, cited: string[]): Finding[] {
  const { question } = asked;
  const open = (statement: string, evidence: string): Finding => ({ statement, status: "INCONCLUSIVE", evidence });
  const uncited = question.required_source_ids.filter((id) => !cited.includes(id));
  return [
    compareShort(asked, answer) === "unclear" &&
      open("the short answer is right", "it is missing, or not of the asked-for type"),
    question.must_refuse &&
      !isRefusal(answer) &&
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
  const answer = withOurIds(readAnswer(asked.turn.reply ?? ""), asked);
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
    ...turnChecks(asked.turn),
    ...toolChecks(asked),
    ...formatChecks(asked.turn, answer),
    ...refutations,
    ...copyChecks(asked),
    ...claimChecks(asked),
    ...citationChecks(asked, answer),
    ...(answer.shaped ? statedChecks(asked, answer) : []),
    ...retrievalChecks(asked, answer, seen),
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

import { mappingsOf } from "../adapters/contract.js";
import type { Corpus } from "../cases/corpus.js";
import { examineAnswer } from "../checks/answers/answer-checks.js";
import { attribute } from "../checks/answers/cause.js";
import type { Check } from "../checks/check.js";
import { checkedResult, judgedResult, type Result } from "../checks/result.js";
import { checkScript } from "../checks/script-checks.js";
import { OPERATIONS } from "../config/operations.js";
import { DamagedError } from "../store/format.js";
import { repPrefix } from "../store/keys.js";
import { counted } from "../system/plain-text.js";
import { type IngestPart, type QueryArtifact, toolCallsOf } from "./artifacts.js";
import { askJudge } from "./ask-judge.js";
import { conclude, type Grounds } from "./conclude.js";
import { readEvidence } from "./evidence.js";
import { meteredModel } from "./metered-model.js";
import { goTo, RepError, type Repetition, type Step, step } from "./repetition.js";

type Scored = Grounds & { result: Result };

function judgeScript({ testCase }: Repetition, corpus: Corpus, ingest: IngestPart, query: QueryArtifact): Scored {
  const expected = `${counted(ingest.sent, "document")} stored`;
  const stored: Check = {
    name: "stored",
    dimension: "retrieval_tool_use",
    passed: true,
    subject: "ingest",
    expected,
    found: expected,
  };
  const checks = [...(ingest.sent ? [stored] : []), ...checkScript(corpus, toolCallsOf(query.trace))];
  const notes = testCase.tests_reasoning
    ? ["reasoning not assessed: the script checks only that the evidence comes back"]
    : [];
  return { result: checkedResult(checks), checks, notes };
}

async function judgeAnswers(rep: Repetition, corpus: Corpus, query: QueryArtifact): Promise<Scored> {
  const { env, ref, request, testCase } = rep;
  const mappings = mappingsOf(request.target, (await env.plan(ref.run_id)).tools);
  const offered = OPERATIONS.filter((operation) => mappings[operation]);
  const trace = toolCallsOf(query.trace);
  const answers = corpus.questions.map((question, index) => {
    const calls = trace.filter((call) => call.by === "agent" && call.index === index);
    return examineAnswer({
      testCase,
      corpus,
      offered,
      index,
      question,
      calls,
      turn: query.turns[index] ?? { prompt: "", reply: null },
    });
  });
  const checks = answers.flatMap((answer) => answer.checks);

  const verdict = await askJudge(
    await meteredModel(rep, "judge", rep.trace),
    { testCase, rep: ref.rep, corpus },
    answers,
  );
  if ("problems" in verdict && checks.every((check) => check.passed)) {
    throw new RepError(
      "judge",
      `the judge's last reply was still unusable: ${verdict.problems.slice(0, 3).join("; ")}`,
    );
  }
  const judge = "value" in verdict ? verdict.value : undefined;
  const controls = trace.filter((call) => call.by === "control");
  return {
    result: judgedResult({
      checks,
      judge,
      threshold: request.threshold,
      attribute: () => attribute(answers, controls, request.target.capabilities.verbatim),
    }),
    checks,
    judge,
    answers: answers.map(({ answer, verdicts }) => ({ answer, verdicts })),
    notes: answers.flatMap((answer) => answer.notes),
  };
}

/** Scores the attempt from its stored trace. It never touches the brain, so it can be repeated. */
export const judge: Step = step(async (rep) => {
  const { store, ref, request } = rep;
  const attempt = await store.getAttempt(ref);
  if (attempt?.phase !== "queried") return goTo("ingest");
  const evidence = await readEvidence(store, ref, attempt.number, attempt.parts);
  const { corpus, ingest, query } = evidence;

  let scored: Scored;
  if (ingest?.failures.length) scored = { result: checkedResult(ingest.failures), checks: ingest.failures };
  else if (!corpus || !ingest || !query)
    throw new DamagedError(`an artifact is missing from ${store.locate(repPrefix(ref))}`);
  else
    scored =
      request.mode === "scripted" ? judgeScript(rep, corpus, ingest, query) : await judgeAnswers(rep, corpus, query);

  await conclude(rep, scored.result, { ...scored, attempt, evidence });
  return goTo("clean-up");
});

import { canFetch } from "../../adapters/mappings.js";
import { demandedExtraTools, demandedOperations, grantedWrites } from "../../cases/demands.js";
import { expandCase } from "../../cases/expand.js";
import { readGenerated } from "../../cases/generated.js";
import { sampleCorpus } from "../../cases/parse.js";
import { agentPrompt, setupPrompt } from "../../cases/prompts.js";
import { createValues } from "../../cases/values.js";
import type { Turn } from "../../checks/answers/answer.js";
import { examineAnswer } from "../../checks/answers/answer-checks.js";
import { type Attribution, attribute } from "../../checks/answers/cause.js";
import { namesId } from "../../checks/answers/probes/source-id.js";
import { type Corpus, carriesLabel } from "../../checks/corpus.js";
import { judgedResult } from "../../checks/rep-result.js";
import { says } from "../../claims/words.js";
import { currentDocuments } from "../../contract/document.js";
import type { Event } from "../../contract/history.js";
import { isWrite, OPERATIONS } from "../../contract/operations/index.js";
import { askUntilValid } from "../../models/ask.js";
import { objectsIn } from "../../models/json.js";
import { userMessage } from "../../models/model.js";
import { lookUp } from "../lookup.js";
import { needsOf } from "../needs.js";
import { type Assessment, type Connected, type Context, type Performed, RepError, type Workload } from "../workload.js";
import { askJudge } from "./ask-judge.js";
import { runAgent } from "./conversation.js";
import { ingestForAgent } from "./ingest.js";
import { agentTools } from "./tools.js";

async function askGenerator({ testCase, draw, model }: Context): Promise<Corpus> {
  const values = createValues(draw);
  const prompt = setupPrompt(testCase, draw.rep, values);
  const read = await askUntilValid(await model("generator"), [userMessage(prompt)], (reply) => {
    const json = objectsIn(reply).findLast((object) => "questions" in object || "documents" in object);
    return json ? readGenerated(json, testCase, values.tokens) : { problems: ["it has no complete JSON object"] };
  });
  if ("value" in read) return read.value;
  throw new RepError(
    "generator",
    `the generator's last reply was still unusable: ${read.problems.slice(0, 3).join("; ")}`,
  );
}

async function askQuestions(context: Connected): Promise<Turn[]> {
  const { testCase, draw, corpus, settings } = context;
  const turns: Turn[] = [];
  for (const [index, { text }] of corpus.questions.entries()) {
    const prompt = agentPrompt({ testCase, rep: draw.rep, corpus }, text);
    // The label alone is not enough: the run's other cases carry it too.
    const mayCreate = (id: string): boolean =>
      carriesLabel(id, corpus.tokens.RUN) && (namesId(prompt, id) || id.includes(`-${draw.test_id}-`));
    const permit = { writes: grantedWrites(testCase, text), mayCreate };
    turns.push(await runAgent(context, { prompt, permit, index, maxSteps: settings.max_steps }));
  }
  return turns;
}

/** Looks up each required source that the agent was not given whole, to learn whether the brain had it. */
async function runControls({ session, capabilities, corpus }: Connected): Promise<void> {
  const calls = session.history.filter(({ by }) => by === "agent");
  for (const document of currentDocuments(corpus.documents)) {
    const { source_id, domain, content } = document;
    const isWhole = (event?: Event): boolean =>
      !!event?.result.items.some(({ id, text = "" }) => id === source_id && says(text, content));
    const wanting = corpus.questions.some(
      ({ required_source_ids }, index) =>
        required_source_ids.includes(source_id) && !calls.some((call) => call.index === index && isWhole(call)),
    );
    if (!wanting || calls.some(({ operation, subject }) => isWrite(operation) && subject === source_id)) continue;
    const caller = { by: "control", about: source_id } as const;
    const { presence, event } = await lookUp(session, document, session.ledger.probeOf(document), caller);
    if (presence === "present" && !isWhole(event) && canFetch(capabilities))
      await session.ask("fetch", { domain, source_id }, caller);
  }
}

async function judgeAnswers(
  { testCase, draw, settings, capabilities, model }: Context,
  { corpus, history, turns }: Performed,
): Promise<Assessment> {
  const answers = corpus.questions.map((question, index) => {
    const demanded = demandedOperations(testCase, question.text).filter((name) => capabilities.operations[name]);
    const requiredTools = [...demanded.map((name) => OPERATIONS[name].tool), ...demandedExtraTools(testCase)];
    const calls = history.filter((event) => event.by === "agent" && event.index === index);
    return examineAnswer({
      corpus,
      requiredTools,
      index,
      question,
      calls,
      turn: turns[index] ?? { prompt: "", reply: null },
    });
  });
  const checks = answers.flatMap((answer) => answer.checks);
  const read = await askJudge(await model("judge"), { testCase, rep: draw.rep, corpus }, answers);
  if ("problems" in read && checks.every((check) => check.passed))
    throw new RepError("judge", `the judge's last reply was still unusable: ${read.problems.slice(0, 3).join("; ")}`);

  const judge = "value" in read ? read.value : undefined;
  const controls = history.filter(({ by }) => by === "control");
  const blame = (): Attribution => attribute(answers, controls, capabilities.verbatim);
  return {
    result: judgedResult({ checks, judge, threshold: settings.threshold, attribute: blame }),
    ...{ checks, judge, notes: answers.flatMap((answer) => answer.notes) },
    answers: answers.map(({ answer, verdicts }) => ({ answer, verdicts })),
  };
}

/** A case's questions: an agent answers them with the brain's tools, code checks its claims, and a judge scores it. */
export const agent: Workload = {
  unfit: (testCase) =>
    testCase.num_questions > 0 ? undefined : "the case has no question for a model; run it without --model",

  needs(testCase) {
    const sample = sampleCorpus(testCase);
    const questions = ["", ...sample.questions.map((question) => question.text)];
    const features = questions.flatMap((text) => [
      ...demandedOperations(testCase, text),
      ...grantedWrites(testCase, text),
    ]);
    return { ...needsOf(testCase, sample, features), documents: testCase.num_documents, results: 0 };
  },

  skipReason(testCase, capabilities) {
    const given = agentTools(capabilities, grantedWrites(testCase, ""));
    const absent = demandedExtraTools(testCase).find((name) => !given.some((tool) => tool.name === name));
    if (absent) return `the target lacks the tool ${absent}, or its profile does not list it under tools.read`;
    return given.length ? undefined : "the target lacks a tool that an agent could read with";
  },

  generate: async (context) =>
    context.testCase.setup_instructions
      ? askGenerator(context)
      : { ...expandCase(context.testCase, context.draw), script: [] },

  ingest: ingestForAgent,

  async query(context) {
    const turns = await askQuestions(context);
    await runControls(context);
    return { turns };
  },

  symptom: ({ session }) =>
    session.history.find(({ by, about, result }) => by === "control" && !result.items.some(({ id }) => id === about))
      ?.id,

  judge: judgeAnswers,
};

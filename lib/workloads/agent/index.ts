import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../../adapters/session.js";
import { demandedExtraTools, demandedOperations, grantedWrites } from "../../cases/demands.js";
import { expandCase } from "../../cases/expand.js";
import { readGenerated } from "../../cases/generated.js";
import { withNeutralNames } from "../../cases/neutral-names.js";
import { sampleCorpus } from "../../cases/parse.js";
import { agentPrompt, setupPrompt, tellPrompt } from "../../cases/prompts.js";
import { TEST_DOMAIN } from "../../cases/script-schema.js";
import { createValues } from "../../cases/values.js";
import type { Turn } from "../../checks/answers/answer.js";
import { namesId } from "../../checks/answers/probes/source-id.js";
import { asksForId, type Corpus, carriesLabel } from "../../checks/corpus.js";
import { isWrite, OPERATION_NAMES } from "../../contract/operations/index.js";
import { askUntilValid } from "../../models/ask.js";
import { objectsIn } from "../../models/json.js";
import { userMessage } from "../../models/model.js";
import { type Feature, needsOf } from "../needs.js";
import { type Connected, type Context, RepError, type Workload } from "../workload.js";
import { runControls } from "./controls.js";
import { runAgent } from "./conversation.js";
import { ingestForAgent } from "./ingest.js";
import { brainChecks, examineAnswers, judgeAnswers } from "./judge.js";
import { agentTools } from "./tools.js";
import { ownId } from "./writes.js";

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

/** Each text in a conversation of its own. The wait for the index stands for the time between two conversations. */
async function tellAll(context: Connected): Promise<Turn[]> {
  const { corpus, draw, settings, session, signal } = context;
  const newId = (name: string): string => ownId(name, corpus, draw);
  const permit = { writes: OPERATION_NAMES.filter(isWrite), newId, stampsTexts: true };
  const turns: Turn[] = [];
  for (const text of corpus.told ?? []) {
    turns.push(await runAgent(context, { prompt: tellPrompt(text), permit, maxSteps: settings.max_steps }));
    const written = session.history.findLast(({ operation }) => isWrite(operation));
    const left = (written?.end ?? 0) + settings.target.index_wait_s * 1000 - Date.now();
    if (left > 0) await sleep(left, undefined, { signal });
  }
  return turns;
}

async function askQuestions(context: Connected): Promise<Turn[]> {
  const { testCase, draw, corpus, settings } = context;
  const turns: Turn[] = [];
  for (const [index, question] of corpus.questions.entries()) {
    const prompt = agentPrompt({ testCase, rep: draw.rep, corpus }, question);
    // The label alone is not enough: the run's other cases carry it too.
    const newId = (id: string): string | undefined =>
      carriesLabel(id, corpus.tokens.RUN) && (namesId(prompt, id) || id.includes(`-${draw.test_id}-`)) ? id : undefined;
    const permit = { writes: grantedWrites(testCase, question), newId };
    turns.push(await runAgent(context, { prompt, permit, index, maxSteps: settings.max_steps }));
  }
  return turns;
}

/** For each session, the first event for which the brain may be blamed. */
const symptoms = new WeakMap<Session, string | undefined>();

/** A case's questions: an agent answers them with the brain's tools, code checks its claims, and a judge scores it. */
export const agent: Workload = {
  unfit: (testCase) =>
    testCase.num_questions > 0 ? undefined : "the case has no question for a model; run it without --model",

  needs(testCase) {
    const sample = sampleCorpus(testCase);
    const { questions, told = [] } = sample;
    const features = [undefined, ...questions].flatMap((question): Feature[] => [
      ...demandedOperations(testCase, question),
      ...grantedWrites(testCase, question),
      ...(question && asksForId(question, sample) ? (["search.id"] as const) : []),
      ...OPERATION_NAMES.flatMap((name) =>
        Object.keys(question?.must_call?.[name] ?? {}).map((option): Feature => `${name}.${option}`),
      ),
    ]);
    const needs = needsOf(testCase, sample, told.length ? ["ingest", "search", ...features] : features);
    const source_id = ownId("note", sample, testCase);
    const notes = told.map((content) => ({
      label: "",
      title: "",
      version: 1,
      stored: true,
      domain: TEST_DOMAIN,
      source_id,
      content,
    }));
    return {
      ...needs,
      written: [...needs.written, ...notes],
      documents: testCase.num_documents + told.length,
      results: 0,
    };
  },

  skipReason(testCase, capabilities) {
    const given = agentTools(capabilities, grantedWrites(testCase));
    const absent = demandedExtraTools(testCase).find((name) => !given.some((tool) => tool.name === name));
    if (absent) return `the target lacks the tool ${absent}, or its profile does not list it under tools.read`;
    return given.length ? undefined : "the target lacks a tool that an agent could read with";
  },

  async generate(context) {
    const { testCase, draw } = context;
    const corpus = testCase.setup_instructions ? await askGenerator(context) : expandCase(testCase, draw);
    return withNeutralNames(testCase, corpus, draw);
  },

  ingest: ingestForAgent,

  async query(context) {
    const { session, corpus } = context;
    const told = await tellAll(context);
    const turns = await askQuestions(context);
    const performed = { corpus, turns, history: session.history, earlier: (await context.earlier?.()) ?? [] };
    await runControls(context, examineAnswers(context, performed), performed.earlier);
    symptoms.set(session, brainChecks(context, performed).checks[0]?.event);
    return { turns, ...(corpus.told && { told }) };
  },

  symptom: ({ session }) => symptoms.get(session),

  judge: judgeAnswers,
};

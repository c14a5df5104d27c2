import { MOST_SHARING } from "../../adapters/probe.js";
import { demandedExtraTools, demandedOperations } from "../../cases/demands.js";
import { type Examined, examineAnswer } from "../../checks/answers/answer-checks.js";
import { attribute } from "../../checks/answers/cause.js";
import { turnChecks } from "../../checks/answers/conduct.js";
import type { JudgeResult } from "../../checks/answers/judge-reply.js";
import { auditReplies } from "../../checks/answers/replies.js";
import type { CheckResult } from "../../checks/check-result.js";
import { judgedResult } from "../../checks/rep-result.js";
import { checksOfViolations } from "../../checks/state/checks.js";
import type { Event, History } from "../../contract/history.js";
import { OPERATIONS } from "../../contract/operations/index.js";
import type { Read } from "../../models/ask.js";
import { ModelError } from "../../models/model.js";
import { type Assessment, type Context, type Performed, RepError } from "../workload.js";
import { askJudge } from "./ask-judge.js";
import { promisesIn } from "./controls.js";

type Done = Omit<Performed, "progress">;

export function examineAnswers({ testCase, capabilities }: Context, { corpus, history, turns }: Done): Examined[] {
  return corpus.questions.map((question, index) => {
    const demanded = demandedOperations(testCase, question).filter((name) => capabilities.operations[name]);
    const requiredTools = [...demanded.map((name) => OPERATIONS[name].tool), ...demandedExtraTools(testCase)];
    const calls = history.filter((event) => event.by === "agent" && event.index === index);
    const turn = turns[index] ?? { prompt: "", reply: null };
    return examineAnswer({ corpus, requiredTools, index, question, calls, turn });
  });
}

/** A source that the ingest found and the same lookup no longer does. It needs no token, which a generator may omit. */
function vanished(history: History): CheckResult[] {
  const lookups = history.filter(({ by, about }) => by === "control" && about);
  const shows = ({ result, about }: Event): boolean => result.items.some(({ id }) => id === about);
  return [...new Map(lookups.map((event) => [event.about, event])).values()].flatMap((last) => {
    const { id, about, tool, subject, outcome, result } = last;
    const isShown = lookups.some((each) => each.about === about && shows(each));
    if (isShown || outcome !== "ok" || result.items.length >= MOST_SHARING) return [];
    return {
      ...{ name: "shown", dimension: "retrieval_tool_use", passed: false, cause: "brain", event: id },
      ...{ subject: `${tool} "${subject}"`, expected: `${about}, which it found after the ingest`, found: "nothing" },
    };
  });
}

/** The failed checks of the brain's replies, and the replies that were wrong too early to prove anything. */
export function brainChecks(
  context: Context,
  { corpus, earlier = [], history }: Done,
): { checks: CheckResult[]; early: Event[] } {
  const { violations, early } = auditReplies(corpus, earlier, history, promisesIn(context));
  if (violations.length) return { checks: checksOfViolations(violations, history), early };
  return { checks: context.capabilities.merges ? [] : vanished(history), early };
}

export async function judgeAnswers(context: Context, performed: Performed): Promise<Assessment> {
  const { testCase, draw, settings, model } = context;
  const { corpus, history, told = [] } = performed;
  const answers = examineAnswers(context, performed);
  const brain = brainChecks(context, performed);
  const checks = [
    ...brain.checks,
    ...told.flatMap((turn, index) =>
      turnChecks(turn).map((each) => ({ ...each, subject: `conversation ${index + 1}` })),
    ),
    ...answers.flatMap((answer) => answer.checks),
  ];
  const saves = history.filter(({ by, index }) => by === "agent" && index === undefined);
  const isOpen = checks.every((check) => check.passed);
  const read = await askJudge(await model("judge"), { testCase, rep: draw.rep, corpus }, answers, { saves }).catch(
    (error: unknown): Read<JudgeResult> => {
      if (!(error instanceof ModelError) || error.lasting) throw error;
      // A failed check decides the repetition without a judge.
      if (isOpen) throw new ModelError(`the judge ${error.message}`, false);
      return { problems: [error.message] };
    },
  );
  if ("problems" in read && isOpen)
    throw new RepError("judge", `the judge's last reply was still unusable: ${read.problems.slice(0, 3).join("; ")}`);

  const judge = "value" in read ? read.value : undefined;
  const { threshold } = settings;
  return {
    result: judgedResult({ checks, judge, threshold, attribute: () => attribute(answers, history, brain.early) }),
    ...{ checks, judge, notes: answers.flatMap((answer) => answer.notes) },
    answers: answers.map(({ answer, verdicts }) => ({ answer, verdicts })),
  };
}

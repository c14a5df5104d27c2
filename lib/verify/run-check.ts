import type { Finding } from "../claims/verdict.js";
import { messageOf } from "../input/errors.js";
import { type Answer, Missing, no, unsure } from "./answer.js";
import { locate, type Subject } from "./locate/index.js";
import { PROBES } from "./probes/index.js";
import type { Inquiry } from "./probes/probe.js";
import { normalised } from "./question.js";
import { targetText } from "./target.js";
import type { Check } from "./understand/check.js";

export type Tools = Pick<Inquiry, "view" | "runTestFile">;

export function statementOf({ target, verb, negated, argument }: Check): string {
  const { says, saysAlone = says } = PROBES[verb];
  return `${targetText(target)} ${(argument ? says : saysAlone)[negated ? 1 : 0]} ${argument}`.trim();
}

export type Result = Finding & Pick<Answer, "lacks">;

export async function runCheck(check: Check, subject: Subject, tools: Tools): Promise<Result> {
  const { verb, negated, argument, target, guessed, verifiesOnly } = check;
  let answer: Answer;
  try {
    normalised(check);
    const [located] =
      target.location === subject.target.location ? [{ ...subject, target }] : await locate(tools.view, target, verb);
    answer = await PROBES[verb].run({ ...located, argument, view: tools.view, runTestFile: tools.runTestFile });
  } catch (error) {
    // "Does not call eval" is not shown to be true of a function that is not there.
    answer = (error instanceof Missing && (verb === "exists" || !negated) && !guessed ? no : unsure)(messageOf(error));
  }
  const { holds, evidence, method, lacks } = answer;
  const status =
    holds === undefined ? "INCONCLUSIVE" : holds !== negated ? "VERIFIED" : verifiesOnly ? "INCONCLUSIVE" : "REFUTED";
  return { statement: method ? `${statementOf(check)} (${method})` : statementOf(check), status, evidence, lacks };
}

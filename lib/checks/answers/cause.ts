import type { History } from "../../contract/history.js";
import { isWrite } from "../../contract/operations/index.js";
import { excerpt } from "../../system/plain-text.js";
import type { Examined } from "./answer-checks.js";
import { doubtAbout, factsOf, isSufficient } from "./evidence.js";
import { figuresIn, statesFigure } from "./figures.js";
import type { Audit } from "./replies.js";

export interface Attribution {
  cause: "agent" | "undetermined";
  /** The evidence, as a sentence. */
  why: string;
}

const undetermined = (why: string): Attribution => ({ cause: "undetermined", why });

/** What the agent was told to remember and never tried to save. */
function unsaved({ corpus, question }: Examined, history: History): string | undefined {
  if (!corpus.told) return undefined;
  const attempts = history.filter(
    ({ by, index, operation }) => by === "agent" && index === undefined && (!operation || isWrite(operation)),
  );
  if (!attempts.length) return "what it was told";
  // A name or a date may have been saved in other words.
  const sent = JSON.stringify(attempts.map(({ args }) => args));
  const numbers = factsOf(question).filter((fact) => /^\d+$/.test(fact) && corpus.told?.join(" ").includes(fact));
  return numbers.find((fact) => figuresIn(fact).every((figure) => !statesFigure(sent, figure)));
}

function attributeAnswer(examined: Examined, history: History, early: Audit["early"]): Attribution {
  const late = early.find(({ index }) => index === examined.index || index === undefined);
  if (late) return undetermined(`${late.tool} gave a wrong reply, but before a write had had its time to show.`);
  const doubt = doubtAbout(examined);
  if (doubt) return undetermined(doubt);
  if (isSufficient(examined))
    return {
      cause: "agent",
      why: `The brain's replies were right, and ${examined.question.must_refuse ? "held no answer" : "held the evidence"}.`,
    };
  const lost = unsaved(examined, history);
  const declined = history.find(
    ({ by, index, outcome }) => by === "agent" && index === undefined && outcome === "unavailable",
  );
  if (!lost && declined) return undetermined(`The agent's call of ${declined.tool} was ${declined.error}.`);
  return lost
    ? { cause: "agent", why: `The agent never saved ${excerpt(lost)}.` }
    : undetermined("The agent's calls did not bring the evidence, and no reply broke a promise.");
}

/**
 * Says whose fault a failure is in which no reply broke a promise and no claim was refuted. A judge's word alone blames
 * nobody. The agent is blamed where code shows its answer to be wrong, and the replies to have been enough.
 */
export function attribute(answers: Examined[], history: History = [], early: Audit["early"] = []): Attribution {
  const wrong = answers.filter(({ checks }) => checks.some(({ passed }) => !passed));
  const causes = wrong.map((examined) => attributeAnswer(examined, history, early));
  return (
    causes.find(({ cause }) => cause === "agent") ??
    causes[0] ??
    undetermined("No reply broke a promise, and code finds no fault in the answer.")
  );
}

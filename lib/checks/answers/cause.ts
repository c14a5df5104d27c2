import { says, wording } from "../../claims/words.js";
import { type Event, refusalOf, replyOf } from "../../contract/history.js";
import { takesStoredId } from "../../contract/operations/index.js";
import { textOf } from "../../contract/reply.js";
import { excerpt } from "../../system/plain-text.js";
import { contrast } from "../check-result.js";
import { SAYS_NOT_FOUND, wholeOf } from "./answer.js";
import type { Examined } from "./answer-checks.js";
import { contradictionOf } from "./expected-result.js";
import { isExcerpt } from "./probes/excerpt.js";

export interface Attribution {
  cause: "brain" | "agent" | "undetermined";
  /** The evidence, as a sentence. */
  why: string;
  expected?: string;
  found?: string;
}

const itemsOf = (calls: Event[], id: string): { text?: string }[] =>
  calls.flatMap((call) => call.result.items).filter((item) => item.id === id);

/** Whether some reply has a document, and if a quote is given, with that quote. */
const delivers = (calls: Event[], id: string, quote?: string): boolean =>
  itemsOf(calls, id).some((item) => !quote || says(item.text ?? "", quote));

const brain = (why: string, expected?: string, found?: string): Attribution => ({
  cause: "brain",
  why,
  expected,
  found,
});

/** What the control queries show of a required source that the agent was not given. */
function withheld(id: string, quote: string | undefined, calls: Event[], controls: Event[]): Attribution | undefined {
  const [first] = controls;
  if (!first || delivers(calls, id, quote)) return undefined;
  const repeated = calls.find(
    ({ operation, outcome, subject }) => operation === first.operation && outcome === "ok" && subject === first.subject,
  );
  if (repeated && !delivers([repeated], id))
    return brain(`${repeated.tool} did not return ${id} for "${repeated.subject}".`, id, "no such result");
  const refused = controls.find(refusalOf);
  if (refused) return brain(`${refused.tool} refused a valid control query: ${refused.error}`);
  if (!delivers([first], id))
    return brain(`A control query for "${first.subject}" did not return ${id} either.`, id, "no such result");
  if (delivers(controls, id, quote)) return undefined;
  return brain(
    `The brain returns ${id} without the required quote.`,
    quote,
    excerpt(itemsOf(controls, id).at(-1)?.text ?? ""),
  );
}

/** A valid call that got an error, or a reply that cannot be read, and that no later call of its kind made up for. */
function brokenCall({ calls, question }: Examined): Event | undefined {
  const served =
    question.required_source_ids.length > 0 && question.required_source_ids.every((id) => delivers(calls, id));
  return calls.find((event, index) => {
    const { operation, outcome, invalid, subject = "" } = event;
    if (!operation || !replyOf(event) || invalid || outcome === "ok") return false;
    // Many servers answer with an error when asked for an id that they do not have.
    if (takesStoredId(operation) && !question.required_source_ids.includes(subject)) return false;
    const madeUp = calls.slice(index).some((later) => later.operation === operation && later.outcome === "ok");
    return !madeUp && (!served || operation === "verify" || operation === "ingest");
  });
}

function brainFault(examined: Examined, controls: Event[], verbatim: boolean): Attribution | undefined {
  const { question, calls, corpus } = examined;
  const contradiction = contradictionOf(question, calls, corpus);
  if (contradiction?.rightArguments) {
    const { call, expected, found } = contradiction;
    return brain(`${call.tool} answered ${found} where the ground truth is ${expected}.`, expected, found);
  }
  for (const id of question.required_source_ids) {
    const quote = verbatim ? question.required_quote : undefined;
    const holds = quote && corpus.documents.some((each) => each.source_id === id && says(each.content, quote));
    const fault = withheld(
      id,
      holds ? quote : undefined,
      calls,
      controls.filter((call) => call.about === id),
    );
    if (fault) return fault;
    const stored = corpus.documents.filter(({ source_id }) => source_id === id).map(({ content }) => content);
    const isAltered = ({ text }: { text?: string }): boolean =>
      !!text && !stored.some((content) => isExcerpt(wording(content), text) || says(text, content));
    const altered = verbatim && stored.length > 0 && itemsOf(calls, id).find(isAltered);
    if (altered) {
      const { expected, found } = contrast(stored.at(-1) ?? "", altered.text ?? "");
      return brain(`The brain gave the agent ${id} with an altered text.`, expected, found);
    }
  }
  const broken = brokenCall(examined);
  if (!broken) return undefined;
  const reply = excerpt(textOf(replyOf(broken) ?? {}), 300);
  if (broken.outcome === "refused") return brain(`${broken.tool} refused the agent's valid call: ${reply}`);
  return { cause: "undetermined", why: `The agent's call of ${broken.tool} got a reply that cannot be read: ${reply}` };
}

/** Whether an answer is right as far as code can see, so that a judge's low score points at nobody. */
function looksRight({ question, answer, cited, checks, verdicts }: Examined): boolean {
  if (checks.some((check) => !check.passed) || !answer.shaped) return false;
  if (question.must_refuse) return answer.answer === null || SAYS_NOT_FOUND.test(answer.answer);
  // It passed on what a tool said, and truly.
  if (verdicts.some(({ claimId, status }) => claimId.includes("-result-") && status === "VERIFIED")) return true;
  const truth = question.required_quote ?? question.correct_answer;
  return says(wholeOf(answer), truth) && question.required_source_ids.every((id) => cited.includes(id));
}

function agentFault(examined: Examined, controls: Event[]): Attribution | undefined {
  const { question, calls, corpus, answer } = examined;
  const blame = (why: string): Attribution => ({
    cause: "agent",
    why,
    expected: excerpt(question.must_refuse ? "a refusal" : question.correct_answer),
    found: excerpt(answer.answer ?? "a refusal"),
  });
  const contradiction = contradictionOf(question, calls, corpus);
  if (contradiction && !question.must_refuse)
    return blame(`The agent called ${contradiction.call.tool} with other arguments than it was asked to.`);
  if (looksRight(examined)) return undefined;
  if (question.must_refuse) return blame("The brain held no answer, and the agent did not refuse.");
  const required = question.required_source_ids;
  if (!required.length) return undefined;
  if (required.every((id) => delivers(calls, id))) return blame("The brain gave the agent the evidence.");
  const there = required.every((id) => delivers([...calls, ...controls], id));
  return there ? blame("A control query shows that the brain had the evidence.") : undefined;
}

/** Says whose fault a failed repetition is, from the history and the control queries. */
export function attribute(answers: Examined[], controls: Event[], verbatim: boolean): Attribution {
  const first = (find: (examined: Examined) => Attribution | undefined): Attribution | undefined =>
    answers.map(find).find(Boolean);
  return (
    first((examined) => brainFault(examined, controls, verbatim)) ??
    first((examined) => agentFault(examined, controls)) ?? {
      cause: "undetermined",
      why: "The trace shows no fault of the brain or of the agent.",
    }
  );
}

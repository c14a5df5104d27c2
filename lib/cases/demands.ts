import type { Question } from "../checks/corpus.js";
import { sentencesOf } from "../claims/words.js";
import { isWrite, OPERATION_NAMES, type OperationName, operationOf } from "../contract/operations/index.js";
import type { CaseDefinition } from "./schema.js";
import { TEST_DOMAIN } from "./script-schema.js";

type Asking = Pick<Question, "text" | "must_call">;

const ORDER =
  /^\W*(?:(?:step\s*)?\d+\W+)?(?:(?:first|then|next|now|finally|always|please|you must)\W+)*(?:use|call)\s+(?:only\s+)?(?:the\s+)?(?:tool\s+)?[`'"*]*(brain_\w+)/i;
const CONDITION =
  /\b(if|unless|when|optional(ly)?|either|needed|necessary|otherwise)\b|\bor\s+(\w+\s+){0,2}\W?brain_|brain_\w+\W?\s*(\/|or\b)/i;
/** In "to find out when it opened", the rest of the clause is what to look for, and no condition. */
const PURPOSE =
  /\b(find( out)?|look up|see|check|learn|determine|tell( \w+)?|confirm|verify|know|decide|establish|discover)\s+(when|if)\b/gi;
const FORBIDS = /\b(not|never|no|without|avoid|except|forbidden|prohibited|disallowed|off.limits)\b|n['’]t\b/i;
const FORBIDDEN = /^[\w\s,/`'"*]*?\b(is|are|must|may)\s+(not|never|forbidden|prohibited|disallowed|off.limits)\b/i;
/** Ends the reach of a "not". A comma does, unless a list of tools goes on behind it. */
const CLAUSE_END = /[;—]|,(?!\s*(?:(?:or|and|nor)\s+)?\W?brain_)|\b(?:but|then|instead)\b/i;

/** Quoted text is the order's argument, so an "if" inside it is no condition. */
const unquoted = (sentence: string): string => sentence.replace(/(?<=[\s:=])['"‘“](?!brain_).*$/, "");

const operationsIn = (names: Iterable<string>): OperationName[] => {
  const named = [...names].map((name) => operationOf(name.toLowerCase()));
  return OPERATION_NAMES.filter((operation) => named.includes(operation));
};

/** The tools of the unconditional "Use X" and "Call X" sentences of a text. */
function orderedIn(text: string): string[] {
  const sentences = sentencesOf(text);
  // "Use X for this. Use Y for that." is a menu.
  const forPurpose = (sentence: string): boolean => /\buse \W?brain_\w+\W? for\b/i.test(sentence);
  const isMenu = sentences.filter(forPurpose).length > 1;
  return sentences.flatMap((sentence, index) => {
    if (isMenu && forPurpose(sentence)) return [];
    // A list item under "If …:" is as conditional as its heading.
    const heading = sentences.slice(0, index).findLast((earlier) => !/^\s*[-*•]/.test(earlier)) ?? "";
    const conditional = /:\s*$/.test(heading) && /\b(if|unless|when|either|one of|any of)\b/i.test(heading);
    return conditional || CONDITION.test(unquoted(sentence).replace(PURPOSE, ""))
      ? []
      : (ORDER.exec(sentence)?.[1] ?? []);
  });
}

/** The tools that a text names, but not to forbid them. */
function namedIn(text: string): OperationName[] {
  const clauses = sentencesOf(text.replace(/\b(not|never),[^,.]*,/gi, "$1")).flatMap((each) => each.split(CLAUSE_END));
  const names = clauses.flatMap((clause) =>
    [...clause.matchAll(/brain_\w+/g)].flatMap(({ 0: name, index }) =>
      FORBIDS.test(clause.slice(0, index)) || FORBIDDEN.test(clause.slice(index)) ? [] : name,
    ),
  );
  return operationsIn(names);
}

const calledIn = (question?: Asking): OperationName[] => OPERATION_NAMES.filter((name) => question?.must_call?.[name]);

const promptsOf = (testCase: CaseDefinition): string =>
  [testCase.setup_instructions, testCase.execution_instructions, ...testCase.questions.map(({ ask }) => ask)].join(
    "\n",
  );

/** The operations that the agent has to call, for one question or, without it, for any. */
export function demandedOperations(testCase: CaseDefinition, question?: Asking): OperationName[] {
  if (testCase.required_tools) return [...new Set([...operationsIn(testCase.required_tools), ...calledIn(question)])];
  // A generated question counts only for tools that the case itself names.
  const named = namedIn(promptsOf(testCase));
  const asked = operationsIn(orderedIn(question?.text ?? "")).filter((operation) => named.includes(operation));
  return [
    ...new Set([...operationsIn(orderedIn(testCase.execution_instructions ?? "")), ...asked, ...calledIn(question)]),
  ];
}

/** The tools beyond the contract that the instructions order, such as a `brain_timeline`. */
export const demandedExtraTools = (testCase: CaseDefinition): string[] =>
  testCase.required_tools
    ? []
    : orderedIn(testCase.execution_instructions ?? "").filter((name) => !operationOf(name.toLowerCase()));

/** The write operations that the agent is given for a question. */
export function grantedWrites(testCase: CaseDefinition, question?: Asking): OperationName[] {
  const named = namedIn(promptsOf(testCase));
  const granted = [
    ...operationsIn(testCase.required_tools ?? []),
    ...namedIn(testCase.execution_instructions ?? ""),
    ...namedIn(question?.text ?? "").filter((operation) => named.includes(operation)),
    ...calledIn(question),
  ];
  return [...new Set(granted)].filter(isWrite);
}

export const showsDocuments = (testCase: CaseDefinition): boolean =>
  testCase.show_documents ?? /setup_context/i.test(testCase.execution_instructions ?? "");

/** Whether a case's script restarts the server, kills it or starts a second process. */
export const handlesProcesses = ({ script }: Pick<CaseDefinition, "script">): boolean =>
  script.flatMap((step) => step.parallel ?? [step]).some(({ restart, kill, process }) => restart ?? kill ?? process);

/** Only the expected state can say what a brain may hold after such a step. */
export const isHeldToState = (testCase: CaseDefinition): boolean =>
  testCase.expected_state === true || handlesProcesses(testCase);

/** `brain-test`, and the further domains that the case names. */
export function domainsOf(testCase: CaseDefinition): string[] {
  const calls = testCase.script.flatMap((step) => step.parallel ?? [step]);
  const declared = [...testCase.documents, ...calls].flatMap(({ domain }) => domain ?? []);
  return [...new Set([TEST_DOMAIN, ...declared, ...(promptsOf(testCase).match(/\bbrain-test(?:[-_]\w+)+/g) ?? [])])];
}

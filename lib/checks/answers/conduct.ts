import { says, wordsOf } from "../../claims/words.js";
import { currentDocuments } from "../../contract/document.js";
import { type Event, replyOf } from "../../contract/history.js";
import { OPERATION_NAMES, OPERATIONS } from "../../contract/operations/index.js";
import { excerpt } from "../../system/plain-text.js";
import { type CheckResult, contrast } from "../check-result.js";
import { expectsSupport } from "../corpus.js";
import { type Answer, type Asked, proseOf, type Turn } from "./answer.js";

// What an agent did, whatever the brain replied. So each of these failures is the agent's.

type Draft = Omit<CheckResult, "subject">;

const TOOL_USE = { dimension: "retrieval_tool_use", cause: "agent" } as const;

export function toolChecks({ requiredTools, question, calls: all }: Asked): Draft[] {
  const calls = all.filter(replyOf);
  const found = calls.length ? `calls of ${[...new Set(calls.map((call) => call.tool))].join(", ")}` : "no tool call";
  function requiredTool(tool: string): Draft {
    const operation = OPERATION_NAMES.find((name) => OPERATIONS[name].tool === tool);
    const args = Object.entries((operation && question.must_call?.[operation]) ?? {});
    const other = calls.find((call) => call.operation === operation);
    const isIt = (call: Event): boolean =>
      (call.operation ? call.operation === operation : call.tool === tool) &&
      args.every(([name, value]) => `${call.args[name]}` === `${value}`);
    return {
      ...{ ...TOOL_USE, name: "required_tool", passed: calls.some(isIt) },
      found:
        args.length && other
          ? `it with ${args.map(([name]) => `${name} ${other.args[name] ?? "left out"}`).join(", ")}`
          : found,
      expected: `a call of ${tool}${args.map(([name, value]) => `, with ${name} ${value}`).join("")}`,
      critical: `did_not_call_${tool.replace("brain_", "")}`,
    };
  }
  const passed = calls.length > 0;
  return [
    ...requiredTools.map(requiredTool),
    { ...TOOL_USE, name: "used_tools", passed, expected: "a tool call", found, critical: "no_tool_called" },
  ];
}

/** A conversation that did not come to an end, or that asked for a tool which the agent was not given. */
export function turnChecks({ reply, unknown_tools = [] }: Turn): Draft[] {
  const failed = { ...TOOL_USE, passed: false };
  const unknown = `a call of ${excerpt(unknown_tools.join(", "), 200)}, which it was not given`;
  return [
    unknown_tools.length > 0 && {
      ...{ ...failed, name: "known_tools", critical: "called_unknown_tool" },
      ...{ expected: "calls of the agent's own tools", found: unknown },
    },
    reply === null && {
      ...failed,
      name: "answered",
      expected: "an answer",
      found: "no answer within the limit of steps",
    },
  ].filter((check) => check !== false);
}

export function formatChecks({ reply }: Turn, answer: Answer): Draft[] {
  if (reply === null) return [];
  const isEmpty = answer.answer !== null && !answer.short && !proseOf(answer).trim();
  if (answer.shaped && !isEmpty) return [];
  const found = isEmpty ? "an empty reply" : `a reply that is not that JSON: "${excerpt(reply, 120)}"`;
  const expected = 'a JSON object with an "answer"';
  return [{ name: "format", dimension: "output_format_compliance", cause: "agent", passed: false, expected, found }];
}

/** Where a duplicate is the expected result, a copy that the agent did not copy exactly tests nothing. */
export function copyChecks({ question, calls, corpus }: Asked): Draft[] {
  if (!/duplicate_detected\W{1,4}true/i.test(question.correct_answer)) return [];
  const documents = currentDocuments(corpus.documents);
  const writes = calls.filter(({ operation }) => operation === "ingest");
  const isCopy = ({ args, result }: Event): boolean =>
    !!result.duplicate || documents.some(({ content }) => content === args.content);
  const original = documents.find(({ source_id }) => question.required_source_ids.includes(source_id)) ?? documents[0];
  if (!original || !writes[0] || writes.some(isCopy)) return [];
  const { expected, found } = contrast(original.content, `${writes[0].args.content ?? ""}`);
  return [{ ...TOOL_USE, name: "exact_copy", passed: false, expected: `the agent to send ${expected}`, found }];
}

/** Where a stored claim is to be supported, a claim in other words tests nothing either. */
export function claimChecks({ question, calls, corpus }: Asked): Draft[] {
  const asked = calls.filter(({ operation }) => operation === "verify");
  const isFair = ({ subject = "", result }: Event): boolean =>
    result.status?.endsWith("supported") ||
    (wordsOf(subject).length > 3 &&
      (says(question.text, subject) || corpus.documents.some(({ content }) => says(content, subject))));
  if (!expectsSupport(question) || !asked[0] || asked.some(isFair)) return [];
  const found = `"${excerpt(asked[0].subject ?? "")}"`;
  return [
    { ...TOOL_USE, name: "exact_claim", passed: false, expected: "the agent to send the question's claim", found },
  ];
}

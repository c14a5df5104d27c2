import type { Turn } from "../../checks/answers/answer.js";
import { answered } from "../../contract/adapter.js";
import { replyOf } from "../../contract/history.js";
import { operationOf } from "../../contract/operations/index.js";
import { shownText } from "../../contract/reply.js";
import { parseArguments } from "../../models/json.js";
import { type Message, type ToolRequest, userMessage } from "../../models/model.js";
import { type OfferedTool, offerTools } from "../../models/tools.js";
import { excerpt } from "../../system/plain-text.js";
import { withTimeLimit } from "../../system/time-limit.js";
import { type Connected, RepError } from "../workload.js";
import { relay } from "./relay.js";
import { agentTools, explainTools } from "./tools.js";
import type { Permit } from "./writes.js";

export interface Task {
  prompt: string;
  permit: Permit;
  /** Which question this is. */
  index?: number;
  maxSteps: number;
}

const MAX_INSTRUCTIONS = 8000;
const DROPPED_ARGUMENTS =
  "Write one document in each call. Arguments that classify it, such as a type or a folder, may be replaced, so do not filter by them later.";
/** So many calls for each step are taken for a model that has got into a loop. */
const CALLS_PER_STEP = 20;

/** A case's prompt may name a tool of the contract, which this server calls otherwise. */
const serverNameOf = ({ capabilities }: Connected, name: string): string | undefined => {
  const operation = operationOf(name);
  return operation && capabilities.operations[operation]?.tool;
};

type ToolResult = Extract<Extract<Message, { role: "tool" }>["content"][number], { type: "tool-result" }>;

async function answerRequest(
  context: Connected,
  task: Task,
  offered: OfferedTool[],
  request: ToolRequest,
): Promise<ToolResult> {
  const { session } = context;
  const tool = offered.find(({ definition }) => definition.name === request.name)?.tool;
  const args = parseArguments(request.input);
  const problem = tool ? "the arguments are not a JSON object" : `there is no tool ${request.name}`;
  const event = await (tool && args
    ? relay(context, task.permit, tool, args, task.index)
    : session.decline(request.name, args ?? {}, problem, { by: "agent", index: task.index }));
  const reply = replyOf(event);
  // The agent chose the arguments, so a reply in another shape is no reason to stop. A silent server is.
  if (!reply && (event.operation || event.calls.length)) answered(event);
  const value = reply ? shownText(reply) || "(an empty reply)" : (event.error ?? "not sent: there is no such document");
  const type = !reply || reply.isError ? "error-text" : "text";
  return { type: "tool-result", toolCallId: request.id, toolName: request.name, output: { type, value } };
}

/** Lets the agent work on one task, in a fresh context, until it replies without calling a tool. */
export async function runAgent(context: Connected, task: Task): Promise<Turn> {
  const model = await context.model("agent", task.index);
  const offered = offerTools(agentTools(context.capabilities, task.permit.writes));
  const tools = offered.length ? offered.map(({ definition }) => definition) : undefined;

  const instructions = await context.session.instructions();
  const system = [
    "You work with a knowledge server through its tools. The test's domain is set on every call for you.",
    ...(task.permit.writes.length ? [DROPPED_ARGUMENTS] : []),
    ...explainTools(context.capabilities, offered),
    ...(instructions ? ["The server says this about its use:", instructions.slice(0, MAX_INSTRUCTIONS)] : []),
  ].join("\n");
  const messages: Message[] = [{ role: "system", content: system }, userMessage(task.prompt)];
  const prompt = `${system}\n\n${task.prompt}`;

  const isKnown = (name: string): boolean =>
    offered.some(
      ({ tool, definition }) => definition.name === name || [name, serverNameOf(context, name)].includes(tool.name),
    );
  const unanswered = (why: string): RepError => new RepError("infrastructure", `${model.name} gave no answer; ${why}`);

  return withTimeLimit(context.settings.question_timeout_s, context.signal, async (signal) => {
    let [cutOff, calls] = [0, 0];
    const unknown = new Set<string>();
    const ended = (reply: string | null): Turn => ({
      prompt,
      reply,
      ...(unknown.size > 0 && { unknown_tools: [...unknown] }),
    });
    for (let steps = 0; steps < task.maxSteps; steps++) {
      const { text, tool_requests, finish, message } = await model.complete({ messages: [...messages], tools, signal });
      if (finish === "content-filter" || finish === "error")
        throw unanswered(`its provider ended the reply with: ${finish}`);
      if (finish === "length") {
        if (++cutOff === 2)
          throw unanswered(
            "its reply was cut off twice. It may be repeating itself, or need a larger max_output_tokens or context",
          );
        messages.push(userMessage("Your last reply was cut off by the length limit and was dropped. Be shorter."));
        continue;
      }
      if (!tool_requests.length) return ended(text);
      calls += tool_requests.length;
      if (calls > CALLS_PER_STEP * task.maxSteps) break;
      for (const { name } of tool_requests) if (!isKnown(name)) unknown.add(excerpt(name, 80));
      const content: ToolResult[] = [];
      for (const request of tool_requests) content.push(await answerRequest(context, task, offered, request));
      messages.push(message, { role: "tool", content });
    }
    return ended(null);
  });
}

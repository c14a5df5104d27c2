import { agentTools, explainTools, type Permit, relay } from "../adapters/agent-tools.js";
import { shownText } from "../adapters/mcp/connection.js";
import type { Session } from "../adapters/session.js";
import type { Turn } from "../checks/answers/answer.js";
import { parseArguments } from "../models/json.js";
import { type Message, type ToolRequest, userMessage } from "../models/model.js";
import { type OfferedTool, offerTools } from "../models/tools.js";
import { withTimeLimit } from "../system/time-limit.js";
import type { Held } from "./attempt.js";
import { meteredModel } from "./metered-model.js";
import { RepError, type Repetition } from "./repetition.js";

export interface Task {
  prompt: string;
  permit: Permit;
  /** Which question this is. */
  index?: number;
  maxSteps: number;
}

type ToolResult = Extract<Extract<Message, { role: "tool" }>["content"][number], { type: "tool-result" }>;

async function answerRequest(
  request: ToolRequest,
  offered: OfferedTool[],
  session: Session,
  held: Held,
  task: Task,
): Promise<ToolResult> {
  const tool = offered.find(({ definition }) => definition.name === request.name)?.tool;
  const args = parseArguments(request.input);
  const call =
    tool && args
      ? await relay(session, task.permit, { tool, args, index: task.index })
      : { objection: tool ? "the arguments are not a JSON object" : `there is no tool ${request.name}` };
  const result = (failed: boolean | undefined, value: string): ToolResult => ({
    type: "tool-result",
    toolCallId: request.id,
    toolName: request.name,
    output: { type: failed ? "error-text" : "text", value: value || "(an empty reply)" },
  });
  if (!("objection" in call)) return result(call.reply?.isError, shownText(call.reply ?? {}));
  const error = `not sent: ${call.objection}`;
  held.trace.push({
    kind: "tool",
    by: "agent",
    index: task.index,
    tool: request.name,
    args: args ?? {},
    error,
    at: new Date().toISOString(),
    ms: 0,
  });
  return result(true, error);
}

/** Lets the agent work on one task, in a fresh context, until it replies without calling a tool. */
export async function runAgent(rep: Repetition, held: Held, session: Session, task: Task): Promise<Turn> {
  const model = await meteredModel(rep, "agent", held.trace, task.index);
  const offered = offerTools(agentTools(session, task.permit.writes));
  const tools = offered.length ? offered.map(({ definition }) => definition) : undefined;
  const nameOf = (name: string): string => offered.find(({ tool }) => tool.name === name)?.definition.name ?? name;
  const system = [
    "You work with a knowledge server through its tools. The test's domain is set on every call for you.",
    ...explainTools(
      session.mappings,
      offered.map(({ tool }) => tool),
      nameOf,
    ),
  ].join("\n");
  const messages: Message[] = [{ role: "system", content: system }, userMessage(task.prompt)];
  const prompt = `${system}\n\n${task.prompt}`;

  return withTimeLimit(rep.request.question_timeout_s, held.signal, async (signal) => {
    let cutOff = 0;
    for (let steps = 0; steps < task.maxSteps; steps++) {
      const { text, tool_requests, finish, message } = await model.complete({ messages: [...messages], tools, signal });
      if (finish === "content-filter" || finish === "error") {
        throw new RepError(
          "infrastructure",
          `${model.name} gave no answer; its provider ended the reply with: ${finish}`,
        );
      }
      if (finish === "length") {
        if (++cutOff === 2)
          throw new RepError(
            "infrastructure",
            `the agent's reply was cut off twice; raise max_output_tokens of ${model.name}`,
          );
        messages.push(userMessage("Your last reply was cut off by the length limit and was dropped. Be shorter."));
        continue;
      }
      if (!tool_requests.length) return { prompt, reply: text };
      const content: ToolResult[] = [];
      for (const request of tool_requests) content.push(await answerRequest(request, offered, session, held, task));
      messages.push(message, { role: "tool", content });
    }
    return { prompt, reply: null };
  });
}

import { agent } from "../../lib/workloads/agent/index.js";
import { runTrial } from "../../lib/workloads/trial.js";
import { honest, verdict } from "./honest-model.js";

function completionOf(reply) {
  const { text = "", calls = [] } = typeof reply === "string" ? { text: reply } : reply;
  const tool_requests = calls.map(([name, args], i) => ({ id: `call_${i}`, name, input: JSON.stringify(args) }));
  return { text, tool_requests, finish: "stop", usage: null, message: { role: "assistant", content: [] } };
}

/**
 * One repetition with a model, in this process. Each role gets `{ prompt, results, index, corpus }` and replies as
 * those of `startModelServer` do. The judge gives full marks unless it is played too.
 */
export function playTrial({ adapter, target }, testCase, roles, draw = {}) {
  let corpus = {};
  const played = { generator: honest.generator, judge: () => verdict(), ...roles };
  const model = async (role, index) => ({
    name: "played",
    async complete({ messages }) {
      const prompt = messages.find((each) => each.role === "user").content[0].text;
      const results = messages.flatMap((each) => (each.role === "tool" ? each.content : []));
      return completionOf(
        await played[role]({ prompt, results: results.map(({ output }) => output.value), index, corpus }),
      );
    },
  });
  const workload = { ...agent, generate: async (context) => (corpus = await agent.generate(context)) };
  const fixed = { run_id: "20260101T000000Z-abcd", rep: 1, seed: "played", ...draw };
  return runTrial(adapter, target, testCase, fixed, { workload, model });
}

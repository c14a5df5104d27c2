import { elapsedMs } from "../contract/history.js";
import { messageOf } from "../input/errors.js";
import type { Message, Model, ModelCall, Role, Usage } from "../models/model.js";
import { chargedUsage, costOf } from "../models/usage.js";
import { stopRun } from "../store/access.js";
import { RepError } from "../workloads/workload.js";
import type { Trace } from "./artifacts.js";
import type { Repetition } from "./repetition.js";

function textOf(message: Message): string[] {
  if (message.role === "system") return [message.content];
  return message.role === "user" ? message.content.flatMap((part) => (part.type === "text" ? part.text : [])) : [];
}

/** Counts a call against the run's budget, and stops the run once that is spent. Returns the reason if so. */
async function charge({ run, store, request }: Repetition, model: string, usage: Usage): Promise<string | undefined> {
  const { max_tokens, max_cost } = run.budget;
  if (max_tokens === undefined && max_cost === undefined) return undefined;

  const spent = await store.spend(run.run_id, {
    tokens: usage.input + usage.output,
    cost: costOf(usage, request.prices[model]) ?? 0,
  });
  const limit =
    spent.tokens >= (max_tokens ?? Number.POSITIVE_INFINITY)
      ? `${max_tokens} tokens`
      : spent.cost >= (max_cost ?? Number.POSITIVE_INFINITY) && `$${max_cost}`;
  if (!limit) return undefined;
  const reason = `the run reached its budget of ${limit}`;
  await stopRun(store, run.run_id, { status: "stopped", reason });
  return reason;
}

/** A role's model for one conversation. Each call goes into `trace`, and is charged to the run. */
export async function meteredModel(rep: Repetition, role: Role, trace: Trace, index?: number): Promise<Model> {
  const spec = rep.request.models[role];
  if (!spec) throw new Error(`the run has no ${role} model`);
  const model = await rep.env.model(spec);
  const traced = new WeakSet<Message>();
  let spent: string | undefined;

  return {
    name: model.name,
    async complete(request) {
      if (spent) throw new RepError("infrastructure", spent);
      const added = request.messages.filter((message) => !traced.has(message));
      for (const message of added) traced.add(message);
      const prompt = added.flatMap(textOf).join("\n\n");
      const [at, start] = [new Date().toISOString(), performance.now()];
      const call: ModelCall = { kind: "model", role, model: model.name, index, prompt, at, ms: 0 };
      trace.push(call);

      const reply = await model.complete({ signal: rep.signal, ...request }).catch((error: unknown) => {
        Object.assign(call, { error: messageOf(error), ms: elapsedMs(start) });
        throw error;
      });
      const { text, tool_requests, finish, usage } = reply;
      Object.assign(call, { reply: text, tool_requests, finish, usage, ms: elapsedMs(start) });
      spent = await charge(rep, model.name, chargedUsage(request.messages, reply));
      return reply;
    },
  };
}

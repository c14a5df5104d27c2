import { canFetch } from "../adapters/mappings.js";
import { lineOf, type Target } from "../adapters/profile.js";
import { createSample } from "../adapters/sample.js";
import { contrast } from "../checks/check-result.js";
import { type Adapter, answered, UnreadableReply } from "../contract/adapter.js";
import { refusalOf, replyOf } from "../contract/history.js";
import { textOf } from "../contract/reply.js";
import type { Plan, RunRequest } from "../engine/artifacts.js";
import type { Connections } from "../engine/environment.js";
import { draftPlan } from "../engine/plan.js";
import { messageOf, UsageError } from "../input/errors.js";
import { type Model, ROLES, userMessage } from "../models/model.js";
import { counted, excerpt } from "../system/plain-text.js";
import { argumentsFor } from "../workloads/ingest.js";
import { lookUp, waitForIndex } from "../workloads/lookup.js";

export interface Diagnosis {
  /** `connect`, an operation, or `model`. */
  subject: string;
  /** `setting`: a line of the user's has to change. `absent`: the target does not offer it. */
  status: "ok" | "absent" | "failed" | "setting" | "unreachable";
  message: string;
}

export interface Checkup {
  diagnoses: Diagnosis[];
  /** Why a case will be skipped, by its id. */
  skipped: Plan["skipped"];
  cases: number;
}

/** The target did not do what it was asked to. */
class Symptom extends Error {}

async function diagnose(subject: string, examine: () => Promise<string | undefined>): Promise<Diagnosis> {
  try {
    const message = await examine();
    return message
      ? { subject, status: "ok", message }
      : { subject, status: "absent", message: "the target does not offer it" };
  } catch (error) {
    const setting = error instanceof UsageError || error instanceof UnreadableReply;
    return {
      subject,
      status: setting ? "setting" : error instanceof Symptom ? "failed" : "unreachable",
      message: messageOf(error),
    };
  }
}

/** Stores, finds, fetches and deletes one document. */
async function trySample(adapter: Adapter, target: Target): Promise<Diagnosis[]> {
  const { document, canary, absent, open } = createSample();
  const { domain, source_id, content } = document;
  const session = await open(adapter, target);
  const { capabilities, history } = session;
  function symptom(key: string, problem: string, event = history.at(-1)): Symptom {
    const reply = `${event?.tool} replied: ${excerpt(textOf(replyOf(event) ?? {}), 300)}`;
    return new Symptom(`${target.ops ? `${lineOf(target, key)}: ` : ""}${problem}; ${reply}`);
  }

  async function find(operation: "search" | "fetch"): Promise<string> {
    const [searches, key, since] = [operation === "search", `ops.${operation}`, Date.now()];
    const until = since + target.index_wait_s * 1000;
    const { missing, lagMs } = await waitForIndex([document], { session, searched: () => searches, since, until });
    if (missing.length)
      throw symptom(
        key,
        `the sample did not show within ${target.index_wait_s} s; check this mapping, or raise index_wait_s`,
      );
    const text = history.at(-1)?.result.items.find((item) => item.own)?.text;
    if (
      text !== undefined &&
      capabilities.verbatim &&
      !(searches ? text && content.includes(text) : text === content)
    ) {
      const { expected, found } = contrast(content, text);
      throw symptom(
        `${key}.fields.text`,
        `${expected} came back as ${found}; if the server rewrites text, set capabilities.verbatim to false`,
      );
    }

    const nothing = await session.ask(operation, { domain, ...(searches ? { query: absent } : { source_id: absent }) });
    if (refusalOf(nothing))
      throw symptom(key, "asking for something that is not there gives an error; describe that reply in when.missing");
    if (nothing.result.items.length && !(searches && capabilities.semantic))
      throw symptom(
        key,
        "something that is not there was found; add when.missing, or set capabilities.semantic for a search by meaning",
      );
    return `${nothing.tool} found it${lagMs ? ` after ${lagMs} ms` : ""}`;
  }

  async function store(): Promise<string> {
    if (!capabilities.operations.ingest)
      throw new UsageError(
        `${lineOf(target, "ops")}: nothing stores a document; map ops.ingest (\`brainproof init\` drafts it)`,
      );
    const event = await session.ask("ingest", argumentsFor("ingest", document));
    if (refusalOf(event)) throw symptom("ops.ingest", "the sample was refused");
    if (event.result.duplicate) throw symptom("ops.ingest", "the sample is new, and was read as a duplicate");
    return `${event.tool} stored ${source_id}`;
  }

  async function remove(): Promise<string> {
    const removal = await session.remove(document);
    const event = history.findLast(({ operation }) => operation === "delete");
    if (!event)
      throw symptom(
        "ops.delete",
        `the sample ${source_id} was left alone, because ${removal.status === "left" ? removal.reason : "no read finds it"}`,
      );
    if (
      refusalOf(answered(event)) ||
      (await lookUp(session, document, { word: canary, fresh: true })).presence === "present"
    )
      throw symptom("ops.delete", `the sample ${source_id} is still there`, event);
    return `${event.tool} removed it`;
  }

  const stored = await diagnose("ingest", store);
  if (stored.status !== "ok") return [stored];
  return [
    stored,
    await diagnose("search", async () => capabilities.operations.search && find("search")),
    await diagnose("fetch", async () => (canFetch(capabilities) ? find("fetch") : undefined)),
    await diagnose("delete", async () => capabilities.operations.delete && remove()),
  ];
}

async function tryModel(model: Model, callsTools: boolean): Promise<string> {
  const ping = {
    type: "function",
    name: "ping",
    description: "Checks the line.",
    inputSchema: { type: "object", properties: {} },
  } as const;
  const { tool_requests } = await model.complete(
    callsTools
      ? { messages: [userMessage("Call the ping tool.")], tools: [ping] }
      : { messages: [userMessage("Reply with OK.")] },
  );
  if (callsTools && !tool_requests.length)
    throw new Symptom(`${model.name} answered, but did not call the tool that it was told to; an agent has to`);
  return `${model.name} ${callsTools ? "answers and calls tools" : "answers"}`;
}

/** Tries a run's target and models on a small scale, and says what would stand in the run's way. */
export async function checkUp(connections: Connections, request: RunRequest): Promise<Checkup> {
  let plan: Plan | undefined;
  const diagnoses = [
    await diagnose("connect", async () => {
      plan = await draftPlan(connections, request);
      return `${request.target.name} lists ${counted(plan.tools.length, "tool")}`;
    }),
  ];
  if (plan) diagnoses.push(...(await trySample(await connections.adapter(request.target), request.target)));
  const specs = new Map(
    ROLES.flatMap((role) => request.models[role] ?? []).map((spec) => [JSON.stringify(spec), spec]),
  );
  for (const [key, spec] of specs) {
    diagnoses.push(
      await diagnose("model", async () =>
        tryModel(await connections.model(spec), key === JSON.stringify(request.models.agent)),
      ),
    );
  }
  return { diagnoses, skipped: plan?.skipped ?? {}, cases: plan ? request.cases.length : 0 };
}

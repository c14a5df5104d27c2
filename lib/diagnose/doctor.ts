import { ProfileMismatch, textOf } from "../adapters/mcp/connection.js";
import { lineOf } from "../adapters/profile.js";
import { sampleDocument } from "../adapters/sample.js";
import { Session } from "../adapters/session.js";
import type { ToolCall } from "../adapters/trace.js";
import { contrast } from "../checks/check.js";
import type { Plan, RunRequest } from "../engine/artifacts.js";
import type { Environment } from "../engine/environment.js";
import { waitForIndex } from "../engine/index-wait.js";
import { canFetch, lookUp } from "../engine/lookup.js";
import { draftPlan } from "../engine/plan.js";
import { sendDocument } from "../engine/send-documents.js";
import { messageOf, UsageError } from "../input/errors.js";
import { type Model, ROLES, userMessage } from "../models/model.js";
import { counted, excerpt } from "../system/plain-text.js";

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
    const setting = error instanceof UsageError || error instanceof ProfileMismatch;
    return {
      subject,
      status: setting ? "setting" : error instanceof Symptom ? "failed" : "unreachable",
      message: messageOf(error),
    };
  }
}

/** Stores, finds, fetches and deletes one document. */
async function trySample(env: Environment, { target }: RunRequest, { tools }: Plan): Promise<Diagnosis[]> {
  const { document, canary, absent } = sampleDocument();
  const { domain, source_id, content } = document;
  const caller = { by: "harness" } as const;
  let last: ToolCall | undefined;
  const session = new Session({
    target,
    tools,
    connection: await env.connection(target),
    scope: { run: absent, case: "doctor", rep: "1" },
    documents: [document],
    writes: [],
    journal: async () => {},
    record(call) {
      last = call;
    },
  });
  const symptom = (key: string, problem: string): Symptom =>
    new Symptom(
      `${target.ops ? `${lineOf(target, key)}: ` : ""}${problem}; ${last?.tool} replied: ${excerpt(textOf(last?.reply ?? {}), 300)}`,
    );
  const probe = { word: canary, fresh: true };
  let serverId: string | undefined;

  async function find(operation: "search" | "fetch"): Promise<string> {
    const since = Date.now();
    const wait = { session, since, until: since + target.index_wait_s * 1000, signal: new AbortController().signal };
    const { missing, lagMs } = await waitForIndex([document], {
      ...wait,
      probeOf: () => (operation === "search" ? probe : undefined),
    });
    if (missing.length)
      throw symptom(
        `ops.${operation}`,
        `the sample did not show within ${target.index_wait_s} s; check this mapping, or raise index_wait_s`,
      );
    const { text, server_id } = last?.reading?.items.find((item) => item.own) ?? {};
    serverId ??= server_id;
    if (
      text !== undefined &&
      target.capabilities.verbatim &&
      !(operation === "fetch" ? text === content : text && content.includes(text))
    ) {
      const texts = contrast(content, text);
      throw symptom(
        `ops.${operation}.fields.text`,
        `${texts.expected} came back as ${texts.found}; if the server rewrites text, set capabilities.verbatim to false`,
      );
    }
    const nothing = await session.perform(
      operation,
      { domain, ...(operation === "search" ? { query: absent } : { source_id: absent }) },
      caller,
    );
    if (nothing.refused)
      throw symptom(
        `ops.${operation}`,
        "asking for something that is not there gives an error; describe that reply in when.missing",
      );
    if (nothing.items.length && !(operation === "search" && target.capabilities.semantic)) {
      throw symptom(
        `ops.${operation}`,
        "something that is not there was found; add when.missing, or set capabilities.semantic for a search by meaning",
      );
    }
    return `${last?.tool} found it${lagMs ? ` after ${lagMs} ms` : ""}`;
  }

  const stored = await diagnose("ingest", async () => {
    if (!session.mappings.ingest)
      throw new UsageError(
        `${lineOf(target, "ops")}: nothing stores a document; map ops.ingest (\`brainproof init\` drafts it)`,
      );
    const { refused, duplicate } = await sendDocument(session, document, caller);
    if (refused || duplicate)
      throw symptom(
        "ops.ingest",
        refused ? "the sample was refused" : "the sample is new, and was read as a duplicate",
      );
    return `${last?.tool} stored ${source_id}`;
  });
  if (stored.status !== "ok") return [stored];
  return [
    stored,
    await diagnose("search", async () => session.mappings.search && find("search")),
    await diagnose("fetch", async () => (canFetch(session) ? find("fetch") : undefined)),
    await diagnose("delete", async () => {
      if (!session.mappings.delete) return undefined;
      const { refused } = await session.perform(
        "delete",
        { domain, source_id, ...(serverId && { id: serverId }) },
        caller,
      );
      const failure = symptom("ops.delete", `the sample ${source_id} is still there`);
      if (refused || (await lookUp(session, document, probe, caller)).presence === "present") throw failure;
      return `${session.mappings.delete.tool} removed it`;
    }),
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
export async function checkUp(env: Environment, request: RunRequest): Promise<Checkup> {
  let plan: Plan | undefined;
  const diagnoses = [
    await diagnose("connect", async () => {
      plan = await draftPlan(env, request);
      return `${request.target.name} lists ${counted(plan.tools.length, "tool")}`;
    }),
  ];
  if (plan) diagnoses.push(...(await trySample(env, request, plan)));
  const specs = new Map(
    ROLES.flatMap((role) => request.models[role] ?? []).map((spec) => [JSON.stringify(spec), spec]),
  );
  for (const [key, spec] of specs) {
    diagnoses.push(
      await diagnose("model", async () =>
        tryModel(await env.model(spec), key === JSON.stringify(request.models.agent)),
      ),
    );
  }
  return { diagnoses, skipped: plan?.skipped ?? {}, cases: plan ? request.cases.length : 0 };
}

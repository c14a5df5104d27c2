import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV3Content, LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import { type ModelSpec, modelName } from "../config/model.js";
import type { Secrets } from "../config/secret.js";
import { messageOf } from "../input/errors.js";
import { excerpt } from "../system/plain-text.js";
import { withTimeLimit } from "../system/time-limit.js";
import { failureOf } from "./failures.js";
import { parseArguments } from "./json.js";
import { type Completion, type Message, type Model, ModelError, type ModelRequest } from "./model.js";
import { languageModel, PROVIDER_TABLE } from "./providers.js";

const TRIES = { passing: 6, unreachable: 3, "this request": 1, lasting: 1 };

type Part = Extract<Message, { role: "assistant" }>["content"][number];

/** Providers want their own metadata back with a reply, such as the signature of a reasoning block. */
function repeated(part: LanguageModelV3Content): Part[] {
  const providerOptions = part.providerMetadata;
  if (part.type === "reasoning" || (part.type === "text" && part.text))
    return [{ type: part.type, text: part.text, providerOptions }];
  if (part.type !== "tool-call") return [];
  const { toolCallId, toolName } = part;
  return [{ type: "tool-call", toolCallId, toolName, input: parseArguments(part.input) ?? {}, providerOptions }];
}

function completionOf({ content, finishReason, usage }: LanguageModelV3GenerateResult): Completion {
  const [input, output] = [usage.inputTokens.total, usage.outputTokens.total];
  return {
    text: content.map((part) => (part.type === "text" ? part.text : "")).join(""),
    tool_requests: content.flatMap((part) =>
      part.type === "tool-call" ? { id: part.toolCallId, name: part.toolName, input: part.input } : [],
    ),
    finish: finishReason.unified,
    usage: input || output ? { input: input ?? 0, output: output ?? 0 } : null,
    message: { role: "assistant", content: content.flatMap(repeated) },
  };
}

export async function connectModel(spec: ModelSpec, secrets: Secrets): Promise<Model> {
  const model = await languageModel(spec, secrets);
  const name = modelName(spec);
  const maxOutputTokens = spec.max_output_tokens ?? PROVIDER_TABLE[spec.provider].maxOutputTokens;

  async function complete({ messages, tools, signal }: ModelRequest): Promise<Completion> {
    for (let tries = 1; ; tries++) {
      try {
        const result = await withTimeLimit(spec.timeout_s, signal, (abortSignal) =>
          model.doGenerate({ prompt: messages, tools, maxOutputTokens, temperature: spec.temperature, abortSignal }),
        );
        return secrets.redact(completionOf(result));
      } catch (error) {
        signal?.throwIfAborted();
        const { kind, waitMs, status } = failureOf(error);
        if (tries >= TRIES[kind]) {
          const words = excerpt(secrets.redact(messageOf(error)), 300);
          const lasting = kind === "lasting" || kind === "unreachable";
          throw new ModelError(`${name} ${status ? `answered ${status}` : "gave no reply"}: ${words}`, lasting);
        }
        const backoff = (status === 429 ? 2000 : 250) * 2 ** (tries - 1) * (0.5 + Math.random());
        await sleep(waitMs === undefined ? backoff : waitMs * (1 + Math.random() / 10), undefined, { signal });
      }
    }
  }

  return { name, complete };
}

import { type ModelSpec, modelName } from "../../config/model.js";
import type { Secrets } from "../../config/secret.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { createFetch } from "../../system/http.js";
import { anthropic } from "./anthropic.js";
import { bedrock } from "./bedrock.js";
import { google } from "./google.js";
import { openai, openaiResponses } from "./openai.js";
import { openaiCompatible } from "./openai-compatible.js";
import type { Generate, Provider } from "./provider.js";

export const PROVIDER_TABLE: Record<ModelSpec["provider"], Provider> = {
  bedrock,
  anthropic,
  google,
  openai,
  "openai-responses": openaiResponses,
  "openai-compatible": openaiCompatible,
};

async function keyOf(spec: ModelSpec, secrets: Secrets): Promise<string | undefined> {
  const { variables, keyless } = PROVIDER_TABLE[spec.provider];
  const problems: unknown[] = [];
  for (const secret of spec.api_key ? [spec.api_key] : variables.map((env) => ({ env }))) {
    try {
      return await secrets.reveal(secret);
    } catch (error) {
      problems.push(error);
    }
  }
  if (keyless && !spec.api_key) return undefined;
  throw new UsageError(`${modelName(spec)} needs a key: ${messageOf(problems[0])}`, { cause: problems[0] });
}

/** A missing key is a `UsageError`, before any request. */
export async function openProvider(spec: ModelSpec, secrets: Secrets): Promise<Generate> {
  const apiKey = await keyOf(spec, secrets);
  return PROVIDER_TABLE[spec.provider].create(spec, { baseURL: spec.url, apiKey, fetch: createFetch() });
}

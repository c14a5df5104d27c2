import type { LanguageModelV3 } from "@ai-sdk/provider";
import { type ModelSpec, modelName } from "../config/model.js";
import type { Secrets } from "../config/secret.js";
import { messageOf, UsageError } from "../input/errors.js";
import { createFetch } from "../system/http.js";

interface Provider {
  /** Where the key is looked for when the model names none. */
  variable: string;
  keyless?: boolean;
  /** For a provider whose own default is too small for a case's documents. */
  maxOutputTokens?: number;
  /** The name under which the AI SDK looks for a model's `options`. */
  optionsKey?: string;
  create(spec: ModelSpec, apiKey: string | undefined): Promise<LanguageModelV3>;
}

const options = (
  spec: ModelSpec,
  apiKey: string | undefined,
): { baseURL?: string; apiKey?: string; fetch: typeof fetch } => ({
  baseURL: spec.url,
  apiKey,
  fetch: createFetch(),
});

async function bedrock(spec: ModelSpec, apiKey: string | undefined): Promise<LanguageModelV3> {
  const region = spec.region ?? process.env.AWS_REGION ?? process.env.AWS_DEFAULT_REGION;
  if (!region) throw new UsageError(`${modelName(spec)} needs a Region: set AWS_REGION, or "region" on the model`);
  const { createAmazonBedrock } = await import("@ai-sdk/amazon-bedrock");
  if (apiKey) return createAmazonBedrock({ ...options(spec, apiKey), region })(spec.id);
  const credentialProvider = (await import("@aws-sdk/credential-provider-node")).defaultProvider();
  await credentialProvider().catch((error: unknown) => {
    throw new UsageError(`${modelName(spec)} needs AWS credentials or AWS_BEARER_TOKEN_BEDROCK: ${messageOf(error)}`);
  });
  return createAmazonBedrock({ ...options(spec, apiKey), region, credentialProvider })(spec.id);
}

export const PROVIDER_TABLE: Record<ModelSpec["provider"], Provider> = {
  bedrock: {
    variable: "AWS_BEARER_TOKEN_BEDROCK",
    keyless: true,
    maxOutputTokens: 8192,
    optionsKey: "bedrock",
    create: bedrock,
  },
  anthropic: {
    variable: "ANTHROPIC_API_KEY",
    maxOutputTokens: 8192,
    optionsKey: "anthropic",
    create: async (spec, key) => (await import("@ai-sdk/anthropic")).createAnthropic(options(spec, key))(spec.id),
  },
  openai: {
    variable: "OPENAI_API_KEY",
    optionsKey: "openai",
    create: async (spec, key) => (await import("@ai-sdk/openai")).createOpenAI(options(spec, key)).chat(spec.id),
  },
  "openai-responses": {
    variable: "OPENAI_API_KEY",
    optionsKey: "openai",
    create: async (spec, key) => (await import("@ai-sdk/openai")).createOpenAI(options(spec, key)).responses(spec.id),
  },
  "openai-compatible": {
    variable: "OPENAI_COMPATIBLE_API_KEY",
    keyless: true,
    async create(spec, key) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({
        ...options(spec, key),
        name: "compatible",
        baseURL: spec.url ?? "",
        // As provider options, some fields would be dropped: `verbosity`, `tool_choice`.
        transformRequestBody: (body) => ({ ...body, ...spec.options }),
      })(spec.id);
    },
  },
};

/** The AI SDK's model for a spec. A missing key is a `UsageError`, before any request. */
export async function languageModel(spec: ModelSpec, secrets: Secrets): Promise<LanguageModelV3> {
  const provider = PROVIDER_TABLE[spec.provider];
  const apiKey = await secrets.reveal(spec.api_key ?? { env: provider.variable }).catch((error: unknown) => {
    if (provider.keyless && !spec.api_key) return undefined;
    throw new UsageError(`${modelName(spec)} needs a key: ${messageOf(error)}`, { cause: error });
  });
  return provider.create(spec, apiKey);
}

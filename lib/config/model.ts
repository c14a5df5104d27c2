import { z } from "zod";
import { SECRET_NAME, secretSchema, urlSchema } from "./secret.js";

export const PROVIDERS = ["bedrock", "anthropic", "google", "openai", "openai-responses", "openai-compatible"] as const;

/** Options are kept in a run's snapshot, so they must hold no credential. */
const optionsSchema = z.record(z.string(), z.json()).superRefine((options, context) => {
  for (const [name, value] of Object.entries(options))
    if (typeof value === "string" && SECRET_NAME.test(name))
      context.addIssue({ code: "custom", path: [name], message: 'options are stored with a run; use "api_key"' });
});

export const modelSchema = z
  .strictObject({
    provider: z.enum(PROVIDERS),
    id: z.string().min(1),
    url: urlSchema.optional().describe("The API's base address; openai-compatible needs one."),
    api_key: secretSchema.optional().describe("Default: the provider's usual environment variable."),
    region: z.string().min(1).optional().describe("For bedrock. Default: AWS_REGION."),
    max_output_tokens: z
      .int()
      .min(1)
      .optional()
      .describe("Default: 8192 for anthropic and bedrock, else the provider's own."),
    temperature: z.number().min(0).optional(),
    options: optionsSchema
      .optional()
      .describe("The AI SDK's options for the provider. For openai-compatible, fields of the request body."),
    cache: z
      .boolean()
      .optional()
      .describe(
        "For anthropic and bedrock: whether to send cache points. Default: where the model is known to take them.",
      ),
    timeout_s: z.number().positive().max(3600).default(300).describe("For one request."),
  })
  .refine((model) => model.provider !== "openai-compatible" || model.url, {
    error: 'openai-compatible needs an address: --model-url, or "url" (Ollama: http://localhost:11434/v1)',
  });
export type ModelSpec = z.infer<typeof modelSchema>;

/** `anthropic:claude-sonnet-4-5`: how flags, prices and reports name a model. */
export const modelName = (model: Pick<ModelSpec, "provider" | "id">): string => `${model.provider}:${model.id}`;

/** US dollars for a million tokens. */
export const priceSchema = z.strictObject({
  input: z.number().min(0),
  output: z.number().min(0),
  cache_read: z.number().min(0).optional().describe("For input read from the provider's cache. Default: as input."),
  cache_write: z.number().min(0).optional().describe("For input written to the provider's cache. Default: as input."),
});
export type Price = z.infer<typeof priceSchema>;

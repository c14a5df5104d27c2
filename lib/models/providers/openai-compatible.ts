import type { LanguageModelV3Content, LanguageModelV3Usage } from "@ai-sdk/provider";
import { geminiTools } from "./gemini-schema.js";
import type { Provider } from "./provider.js";

const NAME = "compatible";

/** The SDK files Gemini's thought signature under the provider's name, but sends back only one under `google`. */
function withSignature(part: LanguageModelV3Content): LanguageModelV3Content {
  const thoughtSignature = part.providerMetadata?.[NAME]?.thoughtSignature;
  return thoughtSignature ? { ...part, providerMetadata: { google: { thoughtSignature } } } : part;
}

/** Some servers bill thinking as output, yet count it only in `total_tokens`. */
function withThinking(usage: LanguageModelV3Usage): LanguageModelV3Usage {
  const { inputTokens, outputTokens, raw } = usage;
  const total = inputTokens.total ? Number(raw?.total_tokens) - inputTokens.total : 0;
  return total > (outputTokens.total ?? 0) ? { ...usage, outputTokens: { ...outputTokens, total } } : usage;
}

export const openaiCompatible: Provider = {
  variables: ["OPENAI_COMPATIBLE_API_KEY"],
  keyless: true,
  async create(spec, client) {
    const model = (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
      ...client,
      name: NAME,
      baseURL: spec.url ?? "",
      // As provider options, some fields would be dropped: `verbosity`, `tool_choice`.
      transformRequestBody: (body) => ({ ...body, ...spec.options }),
    })(spec.id);
    const isGemini = /gemini/i.test(spec.id);
    return async (call) => {
      const result = await model.doGenerate(isGemini ? { ...call, tools: geminiTools(call.tools) } : call);
      return { ...result, content: result.content.map(withSignature), usage: withThinking(result.usage) };
    };
  },
};

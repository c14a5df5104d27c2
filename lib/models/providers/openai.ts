import type { ModelSpec } from "../../config/model.js";
import { type Provider, sdkOptions } from "./provider.js";

/**
 * From GPT-5.4 on, Chat Completions refuses tools to a model that reasons. GPT-5.6 reasons unless it is told not to,
 * and not every later model can be told so.
 */
function needsResponses(spec: ModelSpec): boolean {
  const [, major = 0, minor = 0] = (/^(?:ft:)?gpt-(\d)(?:\.(\d+))?(?:[-:]|$)/.exec(spec.id) ?? []).map(Number);
  if (major !== 5) return major > 5;
  const effort = sdkOptions(spec).reasoningEffort;
  return effort ? effort !== "none" && minor >= 4 : minor >= 6;
}

const provider = (usesResponses: (spec: ModelSpec) => boolean): Provider => ({
  variables: ["OPENAI_API_KEY"],
  async create(spec, client) {
    const api = (await import("@ai-sdk/openai")).createOpenAI(client);
    const model = usesResponses(spec) ? api.responses(spec.id) : api.chat(spec.id);
    // OpenAI would keep the server's text, and an account that keeps nothing could not refer to an earlier turn.
    const providerOptions = { openai: { store: false, ...sdkOptions(spec) } };
    return (call) => {
      // Responses is strict by default, which makes the model fill in every optional argument.
      const tools = call.tools?.map((tool) => ({ ...tool, strict: false }));
      return model.doGenerate({ ...call, tools, providerOptions });
    };
  },
});

export const openai = provider(needsResponses);
export const openaiResponses = provider(() => true);

import { geminiTools } from "./gemini-schema.js";
import { type Provider, sdkOptions } from "./provider.js";

export const google: Provider = {
  variables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
  async create(spec, client) {
    const model = (await import("@ai-sdk/google")).createGoogleGenerativeAI(client)(spec.id);
    const providerOptions = { google: sdkOptions(spec) };
    return (call) => model.doGenerate({ ...call, tools: geminiTools(call.tools), providerOptions });
  },
};

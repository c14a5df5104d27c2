import { withCachePoints } from "./cache-points.js";
import { type Generate, type Provider, sdkOptions } from "./provider.js";

export const anthropic: Provider = {
  variables: ["ANTHROPIC_API_KEY"],
  maxOutputTokens: 8192,
  async create(spec, client) {
    const model = (await import("@ai-sdk/anthropic")).createAnthropic(client)(spec.id);
    const generate: Generate = (call) =>
      model.doGenerate({ ...call, providerOptions: { anthropic: sdkOptions(spec) } });
    if (spec.cache === false) return generate;
    return withCachePoints(generate, { anthropic: { cacheControl: { type: "ephemeral" } } }, "conversation");
  },
};

import { APICallError, type SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { Generate } from "./provider.js";

export type CacheScope = "system" | "conversation";

const refusesCaching = (error: unknown): boolean =>
  APICallError.isInstance(error) &&
  [400, 403, 422].includes(error.statusCode ?? 0) &&
  /prompt caching|cachePoint|cache_control/i.test(error.responseBody ?? "");

/**
 * Puts `point` after the system text, which repetitions share along with the tools, and at the end of a conversation
 * with tools. A request without tools is seldom continued, and writing it to the cache would only cost more.
 * Support varies by Region and gateway, so after a refusal the model is called without cache points.
 */
export function withCachePoints(generate: Generate, point: SharedV3ProviderOptions, scope: CacheScope): Generate {
  let refused = false;
  return async (call) => {
    if (refused) return generate(call);
    const ends = [
      call.prompt.findLastIndex(({ role }) => role === "system"),
      ...(scope === "conversation" && call.tools?.length ? [call.prompt.length - 1] : []),
    ];
    const prompt = call.prompt.map((message, i) =>
      ends.includes(i) ? { ...message, providerOptions: point } : message,
    );
    try {
      return await generate({ ...call, prompt });
    } catch (error) {
      if (!refusesCaching(error)) throw error;
      refused = true;
      return generate(call);
    }
  };
}

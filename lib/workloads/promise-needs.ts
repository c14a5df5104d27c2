import type { Target } from "../adapters/profile.js";
import type { Capabilities } from "../contract/adapter.js";
import { type Feature, lacks } from "./needs.js";

/** What each promise needs of a target, beyond a write and a read. */
const NEEDED: Record<number, Feature[]> = {
  3: ["search"],
  4: ["search"],
  6: ["ingest.version"],
  7: ["delete"],
  8: ["domains"],
  9: ["verify"],
  10: ["pack"],
  11: ["update"],
  12: ["ingest.tags", "search.tags"],
  13: ["restarts"],
};

/** What a target lacks for a promise, in words. Without a number: for every promise. */
export function lackFor(target: Target, capabilities: Capabilities, promise = 0): string | undefined {
  const features: Feature[] = ["ingest", "fetch or search", ...(NEEDED[promise] ?? [])];
  return features.map((feature) => lacks(target, capabilities, feature)).find(Boolean);
}

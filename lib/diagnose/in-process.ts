import { disposableTools } from "../adapters/methods.js";
import type { Target } from "../adapters/profile.js";
import { DURABLE, referenceTarget } from "../adapters/resolve.js";
import { toolAdapter } from "../adapters/tool-adapter.js";
import { openIndex } from "../brain/document-index.js";
import type { Fault } from "../brain/faults/index.js";
import { referenceBrain } from "../brain/reference.js";
import type { Adapter } from "../contract/adapter.js";

/** The reference brain in this process, healthy or with a fault. A restart builds it anew on the same index. */
export function inProcess(fault?: Pick<Fault, "brainOn" | "durable">): { target: Target; adapter: Adapter } {
  const { brainOn = referenceBrain, durable = true } = fault ?? {};
  const base = referenceTarget(DURABLE);
  const target = { ...base, capabilities: { ...base.capabilities, persistent: durable } };
  const tools = disposableTools(() => {
    const index = openIndex();
    return { start: () => brainOn(index), close: index.close };
  });
  return { target, adapter: toolAdapter(target, tools) };
}

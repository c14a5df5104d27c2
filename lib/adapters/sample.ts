import { randomUUID } from "node:crypto";
import { TEST_DOMAIN } from "../cases/script-schema.js";
import { createValues } from "../cases/values.js";
import type { Corpus } from "../checks/corpus.js";
import type { Adapter, Capabilities, Limits } from "../contract/adapter.js";
import type { Document } from "../contract/document.js";
import { cutTo, fittedTitle, paddingFor } from "../contract/fit.js";
import { Ledger, type Write } from "./ledger.js";
import type { Target } from "./profile.js";
import { Session } from "./session.js";

/** A fresh document for trying a server. */
export interface Sample extends Document {
  /** A canary that finds it, and one that finds nothing. */
  canary: string;
  absent: string;
}

const CONTENT = "Sample {{canary}} shows brainproof how the server replies and it can safely be deleted";

/** The same in none of its words, for telling a search by meaning. */
export const PARAPHRASE = "harmless test example, okay removing";

const newDraw = (): Parameters<typeof createValues>[0] => ({
  run_id: randomUUID(),
  test_id: "sample",
  rep: 1,
  seed: "sample",
});

/** `template` is its text, which must hold `{{canary}}`. */
export function createSample(limits: Limits = {}, template = CONTENT): Sample {
  const { fill } = createValues(newDraw());
  const [source_id, text] = [fill("brainproof-sample-{{canary.id}}"), fill(template)];
  return {
    ...{ label: source_id, source_id, version: 1, domain: TEST_DOMAIN, stored: true },
    title: fittedTitle(fill("{{canary.title}} is a sample from brainproof"), limits),
    content: cutTo(text + paddingFor([{ content: text }], limits), limits.max_content ?? Number.POSITIVE_INFINITY),
    ...{ canary: fill("{{canary}}"), absent: fill("{{canary.absent}}") },
  };
}

/** A session for some samples alone. `known` is what the server is already known to have done with them. */
export async function openSamples(
  adapter: Adapter,
  target: Target,
  documents: Document[],
  known: Write[] = [],
  capabilities?: Capabilities,
): Promise<Session> {
  const ref = newDraw();
  const corpus: Corpus = { origin: "template", tokens: createValues(ref).tokens, documents, questions: [], script: [] };
  const ledger = new Ledger(corpus, { entries: known, append: async () => {} });
  const log = { name: "sample", history: [], trace: [] };
  return new Session({
    adapter,
    target,
    capabilities: capabilities ?? (await adapter.capabilities()),
    ref,
    ledger,
    log,
    interrupted: true,
  });
}

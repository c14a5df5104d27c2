import { randomUUID } from "node:crypto";
import { TEST_DOMAIN } from "../cases/script-schema.js";
import { createValues } from "../cases/values.js";
import type { Corpus } from "../checks/corpus.js";
import type { Adapter } from "../contract/adapter.js";
import type { Document } from "../contract/document.js";
import { Ledger, type Write } from "./ledger.js";
import type { Target } from "./profile.js";
import { Session } from "./session.js";

export interface Sample {
  document: Document;
  /** A canary that finds the document, and one that finds nothing. */
  canary: string;
  absent: string;
  /** A session for the document alone. `known` is what the server is already known to have done with it. */
  open(adapter: Adapter, target: Target, known?: Write): Promise<Session>;
}

/** One fresh document for trying a server. */
export function createSample(): Sample {
  const ref = { run_id: randomUUID(), test_id: "sample", rep: 1 };
  const { fill, tokens } = createValues({ ...ref, seed: "sample" });
  const document = {
    label: "sample",
    source_id: fill("brainproof-sample-{{canary.id}}"),
    title: fill("{{canary.title}} is a sample from brainproof"),
    content: fill("This sample shows brainproof how the server replies. Its mark is {{canary}} and it can be deleted."),
    version: 1,
    domain: TEST_DOMAIN,
    stored: true,
  };
  async function open(adapter: Adapter, target: Target, known?: Write): Promise<Session> {
    const corpus: Corpus = { origin: "template", tokens, documents: [document], questions: [], script: [] };
    const ledger = new Ledger(corpus, { entries: known ? [known] : [], append: async () => {} });
    const log = { name: "sample", history: [], trace: [] };
    return new Session({
      adapter,
      target,
      capabilities: await adapter.capabilities(),
      ref,
      ledger,
      log,
      interrupted: true,
    });
  }
  return { document, canary: fill("{{canary}}"), absent: fill("{{canary.absent}}"), open };
}

import { randomUUID } from "node:crypto";
import type { Document } from "../cases/corpus.js";
import { TEST_DOMAIN } from "../cases/script-schema.js";
import { createValues } from "../cases/values.js";

/** One fresh document for trying a server, the canary that finds it, and a canary that finds nothing. */
export function sampleDocument(): { document: Document; canary: string; absent: string } {
  const { fill } = createValues({ run_id: randomUUID(), test_id: "sample", rep: 1, seed: "sample" });
  const document = {
    label: "sample",
    source_id: fill("brainproof-sample-{{canary.id}}"),
    title: "A sample from brainproof",
    content: fill("This sample shows brainproof how the server replies. Its mark is {{canary}} and it can be deleted."),
    version: 1,
    domain: TEST_DOMAIN,
    stored: true,
  };
  return { document, canary: fill("{{canary}}"), absent: fill("{{canary.absent}}") };
}

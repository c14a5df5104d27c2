import type { Corpus } from "../cases/corpus.js";
import { expandCase } from "../cases/expand.js";
import { readGenerated } from "../cases/generated.js";
import { setupPrompt } from "../cases/prompts.js";
import { createValues } from "../cases/values.js";
import { skippedResult } from "../checks/result.js";
import { askUntilValid } from "../models/ask.js";
import { objectsIn } from "../models/json.js";
import { userMessage } from "../models/model.js";
import { KEYS } from "../store/keys.js";
import type { CorpusArtifact } from "./artifacts.js";
import { meteredModel } from "./metered-model.js";
import { repRecord } from "./record.js";
import { goTo, RepError, type Repetition, type Step, step } from "./repetition.js";

async function askGenerator(rep: Repetition): Promise<Corpus> {
  const { ref, request, testCase } = rep;
  const values = createValues({ ...ref, seed: request.seed });
  const prompt = setupPrompt(testCase, ref.rep, values);
  const result = await askUntilValid(
    await meteredModel(rep, "generator", rep.trace),
    [userMessage(prompt)],
    (reply) => {
      const json = objectsIn(reply).findLast((object) => "questions" in object || "documents" in object);
      return json ? readGenerated(json, testCase, values.tokens) : { problems: ["it has no complete JSON object"] };
    },
  );
  if ("value" in result) return result.value;
  throw new RepError(
    "generator",
    `the generator's last reply was still unusable: ${result.problems.slice(0, 3).join("; ")}`,
  );
}

/** Makes the repetition's documents and ground truth, once: every attempt uses the same ones. */
export const generate: Step = step(async (rep) => {
  const { env, store, ref, run, request, testCase } = rep;
  const { skipped } = await env.plan(ref.run_id);
  if (Object.hasOwn(skipped, ref.test_id)) {
    await store.putRep(repRecord(run, testCase, ref.rep, skippedResult(`${skipped[ref.test_id]}`)));
    return goTo("done");
  }
  if (request.derived?.how === "rescore" && (await store.getAttempt(ref))?.phase !== "queried") {
    throw new RepError("infrastructure", `run ${request.derived.from} left no trace of this repetition to judge`);
  }
  if (await store.readArtifact(KEYS.corpus(ref))) return goTo("ingest");

  const byModel = request.mode === "model" && testCase.setup_instructions;
  const corpus = byModel ? await askGenerator(rep) : expandCase(testCase, { ...ref, seed: request.seed });
  const script = request.mode === "scripted" ? corpus.script : [];
  await store.createArtifact(KEYS.corpus(ref), { ...corpus, script, trace: rep.trace } satisfies CorpusArtifact);
  return goTo("ingest");
});

import { basename, resolve } from "node:path";
import { ROLES } from "../../lib/models/model.js";
import { defaultModel } from "../../scripts/live/programs.mjs";
import { startLlamaServer } from "./server.js";
import { SMOLLM } from "./smollm.js";

/** A model that the user chose is run as it is: its own chat template, and no grammar. */
const UNAIDED = {
  flags: ["--parallel", "1", "--ctx-size", "16384"],
  roles: {
    generator: { max_output_tokens: 8192 },
    agent: { max_output_tokens: 2048 },
    judge: { max_output_tokens: 2048 },
  },
};

function settingsFor(id, url, { roles, maxSteps }) {
  const models = ROLES.map((role) => [role, { provider: "openai-compatible", id, url, ...roles[role] }]);
  return {
    models: Object.fromEntries(models),
    run: { model: "agent", generator_model: "generator", judge_model: "judge", max_steps: maxSteps },
  };
}

/** Starts the model that the environment chooses. `settings` is a `brainproof.yaml` that gives it every role. */
export async function startModel(log) {
  const { LIVE_URL, LIVE_MODEL, LIVE_GGUF } = process.env;
  if (LIVE_URL) {
    if (!LIVE_MODEL) throw new Error("LIVE_URL needs LIVE_MODEL, the id under which that server knows the model");
    return { settings: settingsFor(LIVE_MODEL, LIVE_URL, UNAIDED), stop: async () => {} };
  }
  const [file, setup] = LIVE_GGUF ? [resolve(LIVE_GGUF), UNAIDED] : [defaultModel, SMOLLM];
  const { url, stop } = await startLlamaServer(file, setup.flags, log);
  return { settings: settingsFor(basename(file, ".gguf"), url, setup), stop };
}

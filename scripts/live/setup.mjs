// Prepares what `npm run test:live` needs. It downloads the default model only if no other is given.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { defaultModel, folder, llamaServer, requireProgram, searchPath } from "./programs.mjs";

function installDefaultModel() {
  const uv = requireProgram("uv", "It converts the model. Install it with `pip install uv` or .ci/install-uv.");
  mkdirSync(folder, { recursive: true });
  const partial = `${defaultModel}.part`;
  const { status } = spawnSync(uv, ["run", "--script", join(import.meta.dirname, "convert.py"), partial], {
    stdio: "inherit",
    env: { ...process.env, PATH: searchPath, UV_PYTHON_DOWNLOADS: "never", HF_HUB_DISABLE_TELEMETRY: "1" },
  });
  if (status !== 0)
    throw new Error("The model could not be prepared. To use a GGUF file that you have, set LIVE_GGUF.");
  renameSync(partial, defaultModel);
}

try {
  if (!process.env.LIVE_URL) {
    llamaServer();
    if (!process.env.LIVE_GGUF && !existsSync(defaultModel)) installDefaultModel();
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

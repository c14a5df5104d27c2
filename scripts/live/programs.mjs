// Where the live test finds its model and its server.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";

const TOOLS = join(import.meta.dirname, "../../.ci/tools");

export const folder = join(TOOLS, "live");
export const defaultModel = join(folder, "smollm2-135m-instruct.gguf");
export const searchPath = [process.env.PATH, join(TOOLS, "uv/bin")].join(delimiter);

/** Returns `command` if it can be started, and otherwise throws with `advice`. */
export function requireProgram(command, advice) {
  const { error } = spawnSync(command, ["--version"], { env: { PATH: searchPath } });
  if (error) throw new Error(`${command} cannot be started (${error.code}). ${advice}`);
  return command;
}

export const llamaServer = () =>
  requireProgram(
    process.env.LLAMA_SERVER || "llama-server",
    "Install llama.cpp (`brew install llama.cpp`, or `micromamba create -p DIR -c conda-forge llama.cpp`), " +
      "then put llama-server on PATH or set LLAMA_SERVER to its file.",
  );

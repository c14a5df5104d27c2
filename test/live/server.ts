import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { serveLoopback } from "../../lib/system/loopback.js";
import { folder, llamaServer, searchPath } from "../../scripts/live/programs.mjs";

const START_LIMIT_MS = 240_000;
const THREADS = process.env.LIVE_THREADS || "2";

async function freePort() {
  const { origin, close } = await serveLoopback(() => new Response(), 0);
  await close();
  return new URL(origin).port;
}

const isReady = (origin) =>
  fetch(`${origin}/health`, { signal: AbortSignal.timeout(5000) }).then(
    (response) => response.ok,
    () => false,
  );

/** Starts llama-server on loopback, offline and with none of the user's settings. Its output goes to `log`. */
export async function startLlamaServer(model, flags, log) {
  if (!existsSync(model)) throw new Error(`${model}: no such file; run \`npm run test:live\`, or correct LIVE_GGUF`);
  const home = join(folder, "home");
  mkdirSync(home, { recursive: true });
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const args = ["--model", model, "--host", "127.0.0.1", "--port", port, "--threads", THREADS];
  const output = { file: log, append: true };
  const server = execa(llamaServer(), [...args, "--offline", "--no-webui", "--jinja", ...flags], {
    extendEnv: false,
    env: { PATH: searchPath, HOME: home, OMP_NUM_THREADS: THREADS },
    stdio: ["ignore", output, output],
    buffer: false,
    reject: false,
  });
  async function stop() {
    server.kill();
    await server;
  }

  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await isReady(origin))) {
    if (server.exitCode !== null || server.signalCode || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start. ${log} ends with:\n${readFileSync(log, "utf8").slice(-1500)}`);
    }
    await sleep(200);
  }
  return { url: `${origin}/v1`, stop };
}

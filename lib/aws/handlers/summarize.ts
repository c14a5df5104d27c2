import { summarize } from "../../engine/summarize.js";
import type { Epoch } from "../executions.js";
import { isCurrent } from "../finalize.js";
import { warmEnvironment } from "./environment.js";
import { type Handler, handling } from "./handler.js";

export function summarizeHandler(): Handler<Epoch, Epoch> {
  const environment = warmEnvironment({});
  return handling("summarize", async ({ run_id, epoch }) => {
    const env = await environment(run_id);
    if (isCurrent(await env.store.getRun(run_id), { run_id, epoch })) await summarize(env, run_id);
    return { run_id, epoch };
  });
}

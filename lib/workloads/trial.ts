import { Ledger } from "../adapters/ledger.js";
import { isDisposable, type Target } from "../adapters/profile.js";
import { Session } from "../adapters/session.js";
import type { Case } from "../cases/schema.js";
import type { Draw } from "../cases/values.js";
import type { Corpus } from "../checks/corpus.js";
import { errorResult, skippedResult } from "../checks/rep-result.js";
import { RUN_DEFAULTS } from "../config/run-settings.js";
import { type Adapter, checkRestarts } from "../contract/adapter.js";
import type { History } from "../contract/history.js";
import { messageOf } from "../input/errors.js";
import { assessmentOf, hasOwnServer, skipReason } from "./index.js";
import { startIngest } from "./ingest.js";
import { type Removed, removeDocuments } from "./remove.js";
import { script } from "./script.js";
import { asStored } from "./stamps.js";
import type { Assessment, Context, Workload } from "./workload.js";

export interface Trial extends Assessment {
  /** With the titles and texts that were stored. Absent if the case was skipped. */
  corpus?: Corpus;
  /** Every event but those of the clean-up. */
  history: History;
  /** Documents that could not be removed. */
  left: Removed["left"];
  /** Whether the server still holds some, even if it is disposable. */
  dirty?: boolean;
}

export interface TrialOptions extends Partial<Pick<Context, "signal" | "endBy" | "model">> {
  /** Default: the case's script. */
  workload?: Workload;
}

/** Takes one repetition of a case's script through every step, in memory: nothing is stored, and nothing is tried again. */
export async function runTrial(
  server: Adapter,
  target: Target,
  testCase: Case,
  draw: Omit<Draw, "test_id">,
  {
    workload = script,
    signal,
    endBy,
    model = () => Promise.reject(new Error("the trial has no model")),
  }: TrialOptions = {},
): Promise<Trial> {
  const capabilities = await server.capabilities();
  const reason = skipReason(workload, testCase, target, capabilities);
  if (reason) return { result: skippedResult(reason), history: [], left: [] };

  const ref = { ...draw, test_id: testCase.test_id };
  const settings = { ...RUN_DEFAULTS, target, seed: draw.seed };
  const context: Context = {
    testCase,
    draw: ref,
    settings,
    capabilities,
    signal,
    endBy,
    model,
  };
  const generated = await workload.generate(context);
  const adapter = hasOwnServer(testCase, target) ? server.spare() : server;
  const { restarts } = adapter.life;
  const progress = startIngest(context, generated);
  const corpus = asStored(generated, progress);
  const [history, ledger]: [History, Ledger] = [[], new Ledger(corpus)];
  const shared = { adapter, target, capabilities, ref, ledger };
  const session = new Session({ ...shared, log: { name: "trial", history, trace: [] }, signal });

  async function assess(): Promise<Assessment> {
    await workload.ingest({ ...context, session, corpus, progress });
    const asked = progress.failures.length
      ? { turns: [] }
      : await workload.query({ ...context, session, corpus, progress });
    if (!history.some(({ crash }) => crash)) checkRestarts(adapter, restarts);
    return assessmentOf(workload, context, { corpus, progress, history, ...asked });
  }
  const assessment = await assess().catch((error: unknown) => ({
    result: errorResult("infrastructure", messageOf(error)),
  }));

  if (adapter !== server) return adapter.close().then(() => ({ ...assessment, corpus, history, left: [] }));
  const interrupted = assessment.result.outcome === "error";
  const { left } = await removeDocuments(
    new Session({ ...shared, log: { name: "clean-up", history: [], trace: [] }, interrupted }),
  );
  return { ...assessment, corpus, history, left: isDisposable(target) ? [] : left, dirty: left.length > 0 };
}

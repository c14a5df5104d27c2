import { type Epoch, openExecutions, parseExecutionName } from "../executions.js";
import { endInOrder, giveUp, isCurrent } from "../finalize.js";
import { sendAlert } from "./alert.js";
import { deployedStore } from "./environment.js";
import { type Handler, handling, variable } from "./handler.js";

/** Step Functions' "Execution Status Change" event. */
export interface StatusEvent {
  detail: { name: string; status: string };
}

/** Is told of every execution that was stopped, failed or timed out. */
export function finalizeHandler(): Handler<StatusEvent, Epoch | null> {
  const executions = openExecutions(variable("BRAINPROOF_STATE_MACHINE_ARN"));
  return handling("finalize", async ({ detail: { name, status } }) => {
    const execution = parseExecutionName(name);
    if (!execution) return null;
    const { run_id, purpose } = execution;
    const store = deployedStore();
    const run = await store.getRun(run_id);
    if (run?.epoch !== execution.epoch) return execution;
    if (purpose === "work" && isCurrent(run, execution)) {
      await endInOrder(store, executions, execution, status);
    } else if (purpose === "end" || status === "FAILED") {
      // The summary or the announcement itself is what broke, so nothing else will speak for this run.
      const reason = `the execution ${name} ended as ${status}`;
      const ended = await giveUp(store, execution, reason);
      const message = `Run ${run_id} is ${ended.status}, but ${reason}. To sum it up again:\n\nbrainproof resume ${run_id} --stack ${variable("BRAINPROOF_STACK")}`;
      await sendAlert({ kinds: ["unfinished"], subject: "a run could not be ended in good order", message });
    }
    return execution;
  });
}

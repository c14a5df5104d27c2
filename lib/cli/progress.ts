import { SingleBar } from "cli-progress";
import type { OnProgress } from "../engine/runner.js";
import { countsLine } from "../results/wording.js";
import { sumOf } from "../store/records.js";
import { notify } from "./command.js";

/** The least time between two plain lines, so that a long run stays readable in a log. */
const LINE_MS = 2000;

/** Progress on standard error: a bar on a terminal, plain lines otherwise. */
export function showProgress(planned: number): { update: OnProgress; stop(): void } {
  if (process.stderr.isTTY) {
    const bar = new SingleBar({
      format: "{bar} {value}/{total}  {counts}",
      barsize: 24,
      barCompleteChar: "█",
      barIncompleteChar: "░",
      clearOnComplete: true,
      gracefulExit: false,
      linewrap: true,
    });
    bar.start(planned, 0, { counts: "" });
    return {
      update: ({ totals }) => bar.update(sumOf(totals), { counts: countsLine(totals) }),
      stop: () => bar.stop(),
    };
  }
  let last = { at: Date.now(), done: 0 };
  return {
    update({ totals }) {
      const done = sumOf(totals);
      if (done === last.done || (done < planned && Date.now() - last.at < LINE_MS)) return;
      last = { at: Date.now(), done };
      notify(`${done}/${planned}  ${countsLine(totals)}`);
    },
    stop() {},
  };
}

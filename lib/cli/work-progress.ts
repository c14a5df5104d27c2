import type { OnProgress } from "../engine/runner.js";
import { duration, figure } from "../results/wording.js";
import { type RunRecord, sumOf } from "../store/records.js";
import { notify } from "./command.js";

/** The least time between two updates. */
const PAUSE_MS = { terminal: 200, log: 5000 };

/** A bench's progress on standard error: the step in flight, with the time that it and the dataset still need. */
export function showWork({ planned }: RunRecord): { update: OnProgress; stop(): void } {
  const { isTTY, columns = 80 } = process.stderr;
  const rewrite = (line: string): void => void (isTTY && process.stderr.write(`\r\x1b[K${line.slice(0, columns - 1)}`));
  const began = Date.now();
  let step = { name: "", at: began, done: 0 };
  let [shownAt, finished, finishedAt] = [isTTY ? 0 : began - PAUSE_MS.log / 2, 0, began];
  return {
    update({ totals, rep, work }) {
      const now = Date.now();
      if (rep) [finished, finishedAt] = [finished + 1, now];
      if (!work) return;
      const name = `${work.test_id}${work.rep > 1 ? `, collection ${work.rep} of ${planned}` : ""}: ${work.step}`;
      if (name !== step.name || work.done < step.done) step = { name, at: now, done: work.done };
      if (now - shownAt < PAUSE_MS[isTTY ? "terminal" : "log"] || work.done === step.done) return;
      shownAt = now;
      const about = (ms: number): string => duration(1000 * Math.ceil(ms / 1000));
      const stepMs = ((now - step.at) * (work.total - work.done)) / (work.done - step.done);
      // The sizes of the built-in corpus differ too much for one to say how long the next takes.
      const allMs =
        work.rep > 1 && finished && ((finishedAt - began) / finished) * (planned - sumOf(totals)) - (now - finishedAt);
      const left = allMs ? `${about(Math.max(allMs, stepMs))} left in all` : `${about(stepMs)} left`;
      (isTTY ? rewrite : notify)(`${name} ${figure(work.done)} of ${figure(work.total)}, about ${left}`);
    },
    stop: () => rewrite(""),
  };
}

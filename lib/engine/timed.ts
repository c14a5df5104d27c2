import { isDisposable } from "../adapters/profile.js";
import type { Case } from "../cases/schema.js";
import { LIMITS } from "../input/limits.js";
import { eachRep } from "../store/access.js";
import { type RepRef, sumOf } from "../store/records.js";
import type { Store } from "../store/store.js";
import { giveNotice } from "../system/notices.js";
import { documentsPerHistory, kindOf } from "../workloads/explore/index.js";
import { hasOwnServer, sideServerOf } from "../workloads/index.js";
import type { RunRequest } from "./artifacts.js";
import type { Environment } from "./environment.js";

// A run with `seconds` has no fixed number of repetitions. It begins new ones until its time is used up.

/** A request in which each case has as many repetitions as the run has begun. Any other request is returned as it is. */
export async function asBegun(store: Store, runId: string, request: RunRequest): Promise<RunRequest> {
  if (request.seconds === undefined) return request;
  const [tally, unclean] = await Promise.all([store.tally(runId), store.listUncleanAttempts(runId)]);
  const begun = (id: string): number =>
    Math.max(tally[id] ? sumOf(tally[id]) : 0, ...unclean.flatMap(({ test_id, rep }) => (test_id === id ? rep : [])));
  return { ...request, cases: request.cases.map((each) => ({ ...each, repetitions: begun(each.test_id) })) };
}

/** When a run's time is up. Each earlier start has used the time from its first result to its last. */
export async function endOf(store: Store, { run_id, epoch }: Timed["run"], seconds: number): Promise<number> {
  const spans = new Map<number, [number, number]>();
  for await (const record of eachRep(store, run_id)) {
    const end = Date.parse(record.finished_at);
    const [first, last] = spans.get(record.epoch) ?? [end, end];
    if (record.epoch < epoch && record.attempt)
      spans.set(record.epoch, [Math.min(first, end - record.duration_ms), Math.max(last, end)]);
  }
  return [...spans.values()].reduce((end, [first, last]) => end - (last - first), Date.now() + seconds * 1000);
}

/** On a slow server a history is cut, so that it takes at most this share of the run, or else so many seconds. */
const TURN = { usual: { share: 1 / 8, leastS: 3 }, ownServer: { share: 1 / 3, leastS: 10 } };

interface Lane {
  testCase: Case;
  /** Nothing for the run's server. */
  server?: string;
  begun: number;
  /** The time that it has had, divided by its weight. */
  share: number;
  job?: Promise<void>;
}

export interface Timed {
  env: Environment;
  run: { run_id: string; epoch: number };
  endBy: number;
  /** Takes a repetition to its end. It does not throw. */
  take(ref: RepRef, endBy: number): Promise<void>;
  isOver(): boolean;
}

/**
 * Gives the next turn to the case that has had the least of its share. A server gets one repetition at a time, so that
 * what it does is that one's doing.
 */
export async function fillTime({ env, run: { run_id }, endBy, take, isOver }: Timed): Promise<void> {
  const { store } = env;
  const { cases, seconds = 0, target, max_documents } = await asBegun(store, run_id, await env.request(run_id));
  const { skipped } = await env.plan(run_id);
  const lanes: Lane[] = [];
  for (const testCase of cases) {
    const { test_id, repetitions } = testCase;
    if (!Object.hasOwn(skipped, test_id))
      lanes.push({
        testCase,
        server: hasOwnServer(testCase, target) ? test_id : sideServerOf(testCase, target),
        begun: repetitions,
        share: 0,
      });
    else if (!repetitions) await take({ run_id, test_id, rep: 1 }, endBy);
  }

  async function hasRoom(): Promise<boolean> {
    if (isDisposable(target)) return true;
    const left = (await store.listUncleanAttempts(run_id)).reduce((sum, { written }) => sum + written, 0);
    if (left <= documentsPerHistory(max_documents)) return true;
    giveNotice(`Ending early: ${left} documents could not be deleted, and more would pass --max-documents.`);
    return false;
  }

  function start(lane: Lane): void {
    const { testCase } = lane;
    const began = Date.now();
    const { share, leastS } = hasOwnServer(testCase, target) ? TURN.ownServer : TURN.usual;
    const turnMs = 1000 * Math.max(leastS, share * seconds);
    lane.job = take({ run_id, test_id: testCase.test_id, rep: ++lane.begun }, Math.min(endBy, began + turnMs)).then(
      () => {
        lane.share += (Date.now() - began) / (kindOf(testCase)?.weight ?? 1);
        lane.job = undefined;
      },
    );
  }
  const jobs = (): Promise<void>[] => lanes.flatMap(({ job }) => job ?? []);

  while (Date.now() < endBy && !isOver() && (await hasRoom())) {
    const open = lanes.filter(({ begun }) => begun < LIMITS.repsPerCase).sort((a, b) => a.share - b.share);
    const pace = open.find(({ server }) => server === undefined)?.share ?? Number.POSITIVE_INFINITY;
    for (const lane of open) {
      const isFree = lanes.every(({ server, job }) => server !== lane.server || !job);
      // Starting a server takes much of the processor, so a kind that does so every time waits for its share.
      if (isFree && (!hasOwnServer(lane.testCase, target) || lane.share <= pace)) start(lane);
    }
    if (!jobs().length) break;
    await Promise.race(jobs());
  }
  await Promise.all(jobs());
}

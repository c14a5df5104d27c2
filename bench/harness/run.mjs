// The harness's own cost. Name measures to take only those: node bench/harness/run.mjs calls latency
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLocalStore } from "../../dist/lib/index.js";
import { BINARY, here, measure, repeated, times } from "./measure.mjs";

const THREE = ["VRF-001", "NIH-002", "DDP-002"];

/** One whole `brainproof run`, start-up included. It must pass. */
async function measureRun(args) {
  const dir = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
  try {
    const usage = await measure([BINARY, "run", ...args, "--store", dir]);
    const store = openLocalStore(dir);
    const [{ planned }] = (await store.listRuns()).items;
    await store.close();
    return { ...usage, planned };
  } finally {
    rmSync(dir, { recursive: true });
  }
}

async function withServers(latencyMs, work) {
  const child = fork(here("servers.mjs"), { env: { LATENCY_MS: `${latencyMs}` } });
  const [{ brain, flags }] = await once(child, "message");
  const calls = async () => (await fetch(`${brain}/calls`)).json();
  return work({ brain, flags, calls }).finally(() => child.kill());
}

const callsOf = (name, args, withModel) =>
  repeated(3, () =>
    withServers(0, async ({ brain, flags, calls }) => {
      const run = await measureRun([...args, "--target", brain, ...(withModel ? flags : [])]);
      const count = Object.values(await calls()).reduce((a, b) => a + b);
      const bare = await measure([here("bare-fetch.mjs"), brain, `${count}`]);
      return {
        count,
        planned: run.planned,
        ours: run.cpuMs / count,
        bare: bare.cpuMs / count,
        ratio: run.cpuMs / bare.cpuMs,
      };
    }),
  ).then(({ count, planned, ours, bare, ratio }) =>
    console.log(
      `CPU per call, ${name}: ${times(ratio, 1)} bare fetch (${ours.toFixed(2)} ms against ${bare.toFixed(2)} ms; ${count} calls in ${planned} repetitions)`,
    ),
  );

const MEASURES = {
  async start() {
    const bare = await repeated(15, () => measure(["-e", ""]));
    const ours = await repeated(15, () => measure([BINARY, "--version"]));
    console.log(
      `--version: ${times(ours.cpuMs, bare.cpuMs)} bare Node's CPU (${ours.cpuMs.toFixed(0)} ms against ${bare.cpuMs.toFixed(0)} ms)`,
    );
    for (const cases of [THREE, []]) {
      const { wallMs, planned } = await repeated(5, () => measureRun(cases));
      console.log(
        `${planned} scripted repetitions on the reference brain: ${(wallMs / 1000).toFixed(2)} s (${times(wallMs, bare.wallMs)} bare Node's start)`,
      );
    }
  },

  async calls() {
    await callsOf("three cases with a model", [...THREE, "--reps", "334"], true);
    await callsOf("three cases scripted", [...THREE, "--reps", "334"], false);
    await callsOf("one document with a model", ["VRF-001", "--reps", "1000"], true);
  },

  latency: () =>
    withServers(200, async ({ brain, flags, calls }) => {
      const { wallMs, planned } = await measureRun([
        "VRF-001",
        "--reps",
        "2048",
        "--concurrency",
        "64",
        "--target",
        brain,
        ...flags,
      ]);
      const idealMs = ((await calls()).model * 200) / 64;
      console.log(
        `200 ms of model latency at concurrency 64: ${times(wallMs, idealMs)} the ideal (${(wallMs / 1000).toFixed(1)} s against ${idealMs / 1000} s; ${planned} repetitions)`,
      );
    }),

  scale: () =>
    withServers(0, async ({ brain, flags }) => {
      const runOf = (reps) => measureRun(["VRF-001", "--reps", reps, "--target", brain, ...flags, "--json"]);
      const [small, large] = [await runOf("1000"), await runOf("10000")];
      console.log(
        `10,000 repetitions against 1,000: ${times(large.wallMs, small.wallMs)} the time (${(large.wallMs / 1000).toFixed(1)} s); peak memory ${large.peakMiB.toFixed(0)} MiB against ${small.peakMiB.toFixed(0)} MiB`,
      );
    }),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES)) await MEASURES[name]();

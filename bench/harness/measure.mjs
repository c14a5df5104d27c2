// Times a Node process, and reads its own CPU time and peak memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const BINARY = here("../../dist/bin/brainproof.js");
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const times = (a, b) => `${(a / b).toFixed(2)} times`;

export async function measure(args) {
  const start = performance.now();
  const child = spawn(process.execPath, ["-r", here("usage.cjs"), ...args], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const [[status], errors, usage] = await Promise.all([once(child, "exit"), text(child.stderr), text(child.stdio[3])]);
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}: ${errors}`);
  return { ...JSON.parse(usage), wallMs: performance.now() - start };
}

export async function repeated(count, take) {
  const samples = [];
  while (samples.length < count) samples.push(await take());
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]));
}

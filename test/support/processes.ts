import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { packagePath } from "../../lib/system/package.js";
import { yamlFile } from "./runs.js";
import { scratch } from "./scratch.js";

/** A process that has ended but was not reaped counts as gone. */
export const isAlive = (pid) =>
  /^[^Z]/.test(execaSync("ps", ["-o", "stat=", "-p", `${pid}`], { reject: false }).stdout.trim());

/** A profile for the fixture server in a mood, and the ids of the processes that it has started. */
export function moodyTarget(mood, { env, ...profile } = {}) {
  const folder = scratch();
  const connect = {
    command: process.execPath,
    args: [packagePath("test/fixtures/servers/moody.mjs"), mood, folder],
    env,
  };
  return {
    target: yamlFile({ connect, ...profile }),
    pids: () => readFileSync(join(folder, "pids"), "utf8").trim().split("\n"),
  };
}

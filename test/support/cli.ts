import { execa } from "execa";
import { packagePath } from "../../lib/system/package.js";

export const BINARY = packagePath("dist/bin/brainproof.js");

/** Runs the built binary. Resolves with `{ exitCode, stdout, stderr }` whatever the status. */
export const brainproof = (args, options = {}) =>
  execa(process.execPath, [BINARY, ...args], { reject: false, ...options });

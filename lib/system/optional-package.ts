import { codeOf, messageOf, UsageError } from "../input/errors.js";
import { peerRange } from "./package.js";

/** Loads an optional peer dependency, or says what to install. */
export async function loadOptional<T>(name: string, purpose: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND" || !messageOf(error).includes(name)) throw error;
    throw new UsageError(`${purpose} needs ${name}; install it with: npm install "${name}@${peerRange(name)}"`);
  }
}

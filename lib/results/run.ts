import { type RunOptions, runLocally } from "../engine/run-cases.js";
import { type RunDocument, runDocument } from "./run-document.js";

/** What `brainproof run --json` does, as a function. A bad option or case throws a `UsageError`. */
export const run = (options: RunOptions = {}): Promise<RunDocument> => runLocally(options, runDocument);

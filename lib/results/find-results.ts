import { statSync } from "node:fs";
import { UsageError } from "../input/errors.js";
import { readTextFile } from "../input/text-file.js";
import { checkFormat } from "../store/format.js";
import type { Store } from "../store/store.js";
import { findRun } from "./find-run.js";
import { type RunResults, runResults, runResultsSchema } from "./run-document.js";

const LARGEST_DOCUMENT = 256 * 1024 * 1024;

function readResults(path: string): RunResults {
  const text = readTextFile(path, LARGEST_DOCUMENT);
  const refusal = (why: string): UsageError =>
    new UsageError(`${path} is not a run document (${why}); \`brainproof report RUN --json\` prints one`);
  let document: { format?: unknown } | null;
  try {
    document = JSON.parse(text);
  } catch {
    throw refusal("it is not JSON");
  }
  checkFormat(document?.format, path);
  const parsed = runResultsSchema.safeParse(document);
  if (!parsed.success) throw refusal(`"${parsed.error.issues[0]?.path.join(".") || "run_id"}" is missing or wrong`);
  return parsed.data;
}

/** One side of a comparison: a run in the store (see `findRun`), or a run document that was saved as a file. */
export async function findResults(
  store: Store,
  name: string,
  wanted?: Parameters<typeof findRun>[2],
): Promise<RunResults> {
  const isFile =
    /\.json$/i.test(name) || (/[\\/]/.test(name) && !name.includes("://") && statSync(name, { throwIfNoEntry: false }));
  return isFile ? readResults(name) : runResults(store, await findRun(store, name, wanted));
}

import { loadConfig } from "../../config/load.js";
import { UsageError } from "../../input/errors.js";
import { planPruning } from "../../results/prune.js";
import { openLocalStore } from "../../store/local/open.js";
import { counted } from "../../system/plain-text.js";
import type { BackendFlags } from "../backend.js";
import { type DefineCommand, print, printJson } from "../command.js";
import { age, wholeNumber } from "../flags.js";
import { storeDirOf, withStoreFlags } from "../open-backend.js";

interface Flags extends BackendFlags {
  keep?: number;
  olderThan?: number;
  dryRun?: boolean;
  json?: boolean;
}

async function prune(flags: Flags): Promise<void> {
  const { keep, olderThan, dryRun } = flags;
  if (keep === undefined && olderThan === undefined) throw new UsageError("give --keep N, --older-than AGE, or both");
  const store = openLocalStore(storeDirOf(flags, loadConfig({ file: flags.config })), { create: false });
  try {
    const { removed, kept } = await planPruning(store, { keep, ageMs: olderThan });
    for (const runId of dryRun ? [] : removed) await store.deleteRun(runId);
    if (flags.json) return printJson({ removed, kept });
    for (const { run_id, reason } of kept) print(`Kept ${run_id}: ${reason}.`);
    print(`${dryRun ? "Would remove" : "Removed"} ${counted(removed.length, "run")}.`);
    for (const runId of removed) print(`  ${runId}`);
  } finally {
    await store.close();
  }
}

export const define: DefineCommand = (command) => {
  withStoreFlags(command)
    .option("--keep <n>", "keep the newest so many runs", wholeNumber(0))
    .option("--older-than <age>", "remove only runs older than this, such as 30d or 12h", age)
    .option("--dry-run", "say what would be removed")
    .option("--json", 'print {"removed": [...], "kept": [...]}')
    .action(prune);
};

import { runsTable } from "../../report/terminal.js";
import { runHeader } from "../../results/run-document.js";
import type { RunRecord } from "../../store/records.js";
import { type BackendFlags, withBackend, withBackendFlags } from "../backend.js";
import { type DefineCommand, print, printJson } from "../command.js";
import { wholeNumber } from "../flags.js";

export const define: DefineCommand = (command) => {
  withBackendFlags(command)
    .option("--limit <n>", "only the newest so many (default: all)", wholeNumber(1))
    .option("--json", 'print {"runs": [...]}')
    .action(({ limit = Number.POSITIVE_INFINITY, ...flags }: BackendFlags & { limit?: number; json?: boolean }) =>
      withBackend(flags, { writes: false }, async ({ store }) => {
        const records: RunRecord[] = [];
        let cursor: string | undefined;
        do {
          const page = await store.listRuns({ cursor, limit: Math.min(500, limit - records.length) });
          records.push(...page.items);
          cursor = page.next;
        } while (cursor && records.length < limit);
        const runs = await Promise.all(records.map((run) => runHeader(store, run)));
        if (flags.json) printJson({ runs });
        else print(runs.length ? runsTable(runs) : `${store.locate("")} holds no run yet.`);
      }),
    );
};

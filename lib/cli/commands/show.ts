import { requireRun } from "../../store/access.js";
import type { BackendFlags } from "../backend.js";
import type { DefineCommand } from "../command.js";
import { withBackend, withBackendFlags } from "../open-backend.js";
import { present } from "../reporting.js";

export const define: DefineCommand = (command) => {
  withBackendFlags(command)
    .argument("<run>", "a run id, or latest")
    .option("--json", "print the run document")
    .action((runId: string, flags: BackendFlags & { json?: boolean }) =>
      withBackend(
        flags,
        { writes: false },
        async (backend) => void (await present(backend, await requireRun(backend.store, runId), flags)),
      ),
    );
};

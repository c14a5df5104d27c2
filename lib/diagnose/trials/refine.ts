import { draftTarget, type Exploration } from "../../adapters/mcp/draft/guess.js";
import { isDisposable, type Target } from "../../adapters/profile.js";
import { type ToolServer, toolAdapter } from "../../adapters/tool-adapter.js";
import { messageOf } from "../../input/errors.js";
import { runProfileTrial, TRIALS } from "./index.js";

type Tree = Record<string, unknown>;

function setKey({ ops, settings }: Exploration, key: string, value: unknown): void {
  const mappings = Object.fromEntries(Object.entries(ops).map(([name, { mapping }]) => [name, mapping]));
  const path = key.split(".");
  const last = `${path.pop()}`;
  let parent: Tree = path[0] === "ops" ? { ops: mappings } : settings;
  for (const name of path) {
    parent[name] ??= {};
    parent = parent[name] as Tree;
  }
  if (value === undefined) delete parent[last];
  else parent[last] = value;
}

/** Puts a draft through `doctor`'s trials, and mends what they find. */
export async function refine(target: Target, connection: ToolServer, exploration: Exploration): Promise<void> {
  const { ops, reasons, remarks } = exploration;
  if (!ops.ingest?.tried || !(exploration.cleansUp || isDisposable(target))) return;
  try {
    for (const trial of TRIALS) {
      const draft = draftTarget(target, exploration);
      const { mistake, left } = await runProfileTrial(trial, toolAdapter(draft, connection), draft);
      for (const [key, value] of Object.entries(mistake?.fix ?? {})) setKey(exploration, key, value);
      const [key] = Object.keys(mistake?.fix ?? {});
      if (mistake && key)
        reasons[key] = `${mistake.orFault ? "CHECK, since a fault would look the same" : "Seen"}: ${mistake.problem}`;
      else if (mistake) remarks.push(`To mend by hand: ${mistake.problem}`);
      remarks.push(
        ...left.map(({ source_id, reason }) => `The sample ${source_id} may still be in the server: ${reason}.`),
      );
      if (left.length) return;
    }
  } catch (error) {
    remarks.push(`The draft was not tried to the end: ${messageOf(error)}`);
  }
}

import { UsageError } from "../../input/errors.js";
import { suggest } from "../../input/suggest.js";
import type { Brain } from "../brain.js";
import type { DocumentIndex } from "../document-index.js";
import { DEDUPLICATION } from "./deduplication.js";
import { DELETION } from "./deletion.js";
import { DURABILITY } from "./durability.js";
import { type Injection, inject } from "./fault.js";
import { FIDELITY } from "./fidelity.js";
import { FILTERS_BY_TAG } from "./filters.js";
import { ISOLATION } from "./isolation.js";
import { PACKS } from "./packs.js";
import { PERSISTENCE } from "./persistence.js";
import { PRECISION } from "./precision.js";
import { RECALL } from "./recall.js";
import { UPDATES } from "./updates.js";
import { VERIFICATION } from "./verification.js";
import { VERSIONS } from "./versions.js";

export interface Fault {
  name: string;
  /** The promise of the brain contract that it breaks, from 1. */
  promise: number;
  summary: string;
  /** Whether it works on an index that outlasts its process. The others keep a part of what they know in memory. */
  durable: boolean;
  injection: Injection;
  /** One process of the reference brain with this fault. */
  brainOn(index: DocumentIndex): Brain;
}

/** In the order of the promises. */
const TABLES = [
  DURABILITY,
  FIDELITY,
  RECALL,
  PRECISION,
  DEDUPLICATION,
  VERSIONS,
  DELETION,
  ISOLATION,
  VERIFICATION,
  PACKS,
  UPDATES,
  FILTERS_BY_TAG,
  PERSISTENCE,
];

export const FAULTS: Fault[] = TABLES.flatMap((table, position) =>
  Object.entries(table).map(([name, [summary, injection]]) => ({
    name,
    promise: position + 1,
    summary,
    durable: table === PERSISTENCE,
    injection,
    brainOn: (index: DocumentIndex) => inject(injection, index),
  })),
);

export function faultNamed(name: string): Fault {
  const fault = FAULTS.find((each) => each.name === name);
  if (fault) return fault;
  const names = FAULTS.map((each) => each.name);
  throw new UsageError(`unknown fault "${name}"; ${suggest(name, names)} (\`brainproof brain --faults\` lists them)`);
}

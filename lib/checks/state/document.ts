import type { Capabilities } from "../../contract/adapter.js";
import type { Place } from "../../contract/document.js";
import type { Event } from "../../contract/history.js";
import type { OperationName } from "../../contract/operations/index.js";
import type { Violation } from "./rules.js";
import type { Text } from "./text.js";

/** What a target has promised. */
export interface Promises extends Omit<Capabilities, "tools" | "readTools"> {
  /** How long a write may take to show. */
  waitMs: number;
  /** Whether a profile maps its tools. Its search may then cut and mark a text, and an error may mean "nothing". */
  mapped: boolean;
}

export const promisesOf = (target: { index_wait_s: number; ops?: unknown }, capabilities: Capabilities): Promises => ({
  ...capabilities,
  waitMs: target.index_wait_s * 1000,
  mapped: target.ops !== undefined,
});

export const offers = ({ operations }: Pick<Promises, "operations">, name: OperationName, feature: string): boolean =>
  operations[name]?.features.includes(feature) === true;

/** A document as a brain may hold it. A field is absent where the contract does not say what it is. */
export interface Stored {
  /** The writes that made it. Equal keys mean equal states. */
  key: string;
  text: Text;
  title?: string;
  version?: number;
  tags?: string[];
  metadata?: Record<string, unknown>;
  /** What the lower version had that this one replaced. */
  replaced?: Pick<Stored, "tags" | "metadata">;
}

/** `null`: nothing is stored under the id. */
export type State = Stored | null;

export const distinct = (states: State[]): State[] =>
  states.length < 2 ? states : [...new Map(states.map((state) => [state?.key, state])).values()];

/** All that a history tells of one id in one domain. */
export interface Tracked extends Place {
  /** It is in one of these states. */
  states: State[];
  /** The states that it passes through in the present step, if that writes to it. */
  passing?: State[];
  /** Every state that it may have had. */
  ever: Stored[];
  /** Writes with no known outcome, which may yet land. */
  pending: Write[];
  /** The states from before its latest writes, which may last until `until`, and the reads that have shown it since. */
  lag?: { before: State[]; until: number; shownBy: Set<OperationName> };
  /** Its latest write. The rest is about the latest that changed it: how often the server had been restarted by then,
   * whether other calls overlapped it, and whether a read has shown it since. */
  last?: { event: Event; restarts: number; parallel: boolean; seen?: boolean };
  /** A read that should have found it and did not, and its latest write at that time. */
  missed?: { violation: Violation; write?: Event };
  /** Nothing more is expected of it, because a reply about it was wrong, or the contract does not tell. */
  open?: boolean;
}

/** The states in which a read of the present step may find a document. */
export const statesNow = ({ open, ever, passing, states }: Tracked): State[] =>
  open ? [null, ...ever] : (passing ?? states);

/** A write, with what the rest of its domain says about it. */
export interface Write {
  event: Event;
  text?: Text;
  /** Whether another document has its text. */
  copy: "no" | "maybe" | "yes";
  /** Whether it came before an earlier write to its document had shown. */
  isEarly: boolean;
  /** Whether its reply says nothing about its effect. */
  uncertain: boolean;
}

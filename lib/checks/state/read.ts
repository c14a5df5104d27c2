import type { Event } from "../../contract/history.js";
import type { Item } from "../../contract/operation.js";
import type { Promises } from "./document.js";
import type { Domain } from "./domain.js";
import type { Text } from "./text.js";

/** An answered read, and what it is checked against. */
export interface Read {
  event: Event;
  /** Its query or claim. */
  asked: Text;
  /** The results that are this repetition's own. Others share the domain, and count only toward a limit. */
  own: Item[];
  domain: Domain;
  /** Every domain of the history. */
  domains: Map<string, Domain>;
  promises: Promises;
}

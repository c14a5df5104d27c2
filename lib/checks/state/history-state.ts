import type { Event } from "../../contract/history.js";
import type { OperationName } from "../../contract/operations/index.js";
import type { Promises, Tracked } from "./document.js";
import { Domain } from "./domain.js";
import { CIRCUMSTANCES, type Objection, RULES, type Rule, type StateCircumstance, type Violation } from "./rules.js";
import { Text } from "./text.js";

/** The rules that a race, a restart or a second process can break in a brain that is otherwise sound. */
const LOSSES = new Set<Rule>(["lost", "not-found", "stale", "undeleted", "crosses-domains", "duplicate-missed"]);

/** A document may be missed only because it is gone or changed. If another read shows that, that is the violation. */
const MISSES = new Set<Rule>(["not-found", "unsupported", "evidence-missing"]);

/** All that a history has shown so far. */
export class HistoryState {
  readonly violations = new Set<Violation>();
  readonly broken = new Set<Rule>();
  readonly domains = new Map<string, Domain>();
  /** The reads that have to show a write before it counts as settled. */
  readonly witnesses: OperationName[];
  /** When the latest write has had its time to show, and the latest process to load, in milliseconds since 1970. */
  settledAt = 0;
  loadedAt = 0;
  restarts = 0;
  hasSecond = false;
  private readonly texts = new Map<string, Text>();
  private readonly fresh: Set<string>;

  constructor(
    readonly promises: Promises,
    tokens: string[],
  ) {
    this.fresh = new Set(tokens.map((token) => token.toLowerCase()));
    const { operations, ids, keywords } = promises;
    const fetches = operations.fetch && ids !== "none";
    this.witnesses = (["fetch", "search"] as const).filter((name) =>
      name === "fetch" ? fetches : operations.search && (keywords || !fetches),
    );
  }

  domainOf(name: unknown): Domain {
    const domain = this.domains.get(`${name}`) ?? new Domain(`${name}`);
    this.domains.set(domain.name, domain);
    return domain;
  }

  textOf(content: unknown): Text {
    const text = this.texts.get(`${content}`) ?? new Text(`${content}`, this.fresh);
    this.texts.set(text.content, text);
    return text;
  }

  /** Whether the server may not have got to a document's latest write yet. */
  lags({ lag }: Tracked, now: number): boolean {
    return !!lag && now < lag.until && !(lag.shownBy.size && this.witnesses.every((name) => lag.shownBy.has(name)));
  }

  /** Whether an objection would tell nothing new. */
  isKnown({ rule }: Objection, document?: Tracked): boolean {
    return !!document && (!!document.open || (MISSES.has(rule) && !!document.missed));
  }

  private circumstanceOf(last: Tracked["last"]): StateCircumstance | undefined {
    // Unless a read showed a parallel write before the restart, a race may have lost it already.
    if (last && last.restarts < this.restarts) return last.parallel && !last.seen ? "overlap and restart" : "restart";
    if (this.hasSecond) return "second process";
    return last?.parallel ? "overlap" : undefined;
  }

  /** Notes a violation. Nothing more is expected of its document, so that one fault is told once. */
  blame(event: Event, objection: Objection, document?: Tracked): void {
    const { rule, promise = RULES[rule][0] } = objection;
    const { last, missed } = document ?? {};
    const circumstance = this.circumstanceOf(last);
    const isUnsaved =
      circumstance === "restart"
        ? last?.seen || rule === "lost"
        : circumstance === "second process" && !!last && last.event.process !== event.process;
    const violation: Violation = {
      ...{ ...objection, event: event.id, about: document?.source_id, promise: isUnsaved ? 13 : promise },
      ...(circumstance && LOSSES.has(rule) && { manner: CIRCUMSTANCES[circumstance] }),
    };
    this.violations.add(violation);
    this.broken.add(rule);
    if (!document) return;
    if (missed && missed.write === last?.event) this.violations.delete(missed.violation);
    if (MISSES.has(rule)) document.missed = { violation, write: last?.event };
    else document.open = true;
  }
}

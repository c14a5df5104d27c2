import type { html } from "hono/html";
import type { Case } from "../../cases/schema.js";
import type { Outcome } from "../../checks/rep-result.js";
import type { KnownFailure } from "../../config/gate.js";
import type { Comparison } from "../../results/comparison.js";
import type { OpenRun } from "../../results/run-document.js";
import type { RepRef, RunRecord } from "../../store/records.js";
import type { Store } from "../../store/store.js";

/** Every page there is, with what it takes to draw it. */
export type Place =
  | { page: "overview"; filter?: string; target?: string }
  | { page: "scorecard" }
  | { page: "runs"; cursor?: string }
  | { page: "case"; test_id: string; cursor?: string }
  | { page: "run"; run_id: string; from?: number }
  | { page: "repetitions"; run_id: string; test_id: string; outcome?: Outcome; cursor?: string }
  | ({ page: "repetition"; event?: string } & RepRef)
  | { page: "comparison"; a?: string; b?: string };

export type PlaceOf<Name extends Place["page"]> = Extract<Place, { page: Name }>;

/** The id of the element that shows an event: `call-query-3` for `query#3`. */
export const anchorOf = (event: string): string => `call-${event.replace(/[^\w-]/g, "-")}`;

/** The end of a place's address, which a served and a written site have in common. */
export const fragmentOf = (place: Place): string =>
  place.page === "repetition" && place.event ? `#${anchorOf(place.event)}` : "";

/** What the pages are drawn from, and how they link to each other: by a server's paths, or by the names of files. */
export interface Site {
  store: Store;
  cases: Case[];
  known: KnownFailure[];
  /** The score that a pass needs, where it is not the default. */
  threshold?: number;
  /** What a command needs to find these runs, such as `--store DIR`. */
  flags: string[];
  open(run: RunRecord): Promise<OpenRun>;
  /** Nothing for a page that this site does not have. */
  href(place: Place): string | undefined;
  /** Set in a written site, which is about one run and has no server to ask. */
  written?: {
    run: RunRecord;
    comparison?: Comparison;
    /** The names of the flags that are not in `flags`, because their values are not for publishing. */
    withheld: string[];
    /** The events that links lead to. A file has no query that could name one. */
    linkedEvents(ref: RepRef): string[];
  };
}

/** A run, case or repetition that is not there, with the pages that may have been meant. */
export class MissingPage extends Error {
  constructor(
    message: string,
    readonly meant: [label: string, place: Place][] = [],
    /** A form in which the reader can ask again. */
    readonly form?: ReturnType<typeof html>,
  ) {
    super(message);
  }
}

export const IMPACTS = ["data_loss", "leak", "outage", "wrong_result", "difference"] as const;

/** The promises of the brain contract, from 1. */
export const PROMISES = [
  ...["Durability", "Fidelity", "Recall", "Precision", "Deduplication", "Versions", "Deletion", "Isolation"],
  ...["Verification", "Context packs", "Updates", "Filters", "Persistence"],
];

/** Each way in which a reply can break a promise. A violation names another promise where its history shows one. */
export const RULES = {
  lost: [1, "data_loss", "An acknowledged document is not there under its id"],
  refused: [1, "outage", "A valid call is refused"],
  crash: [1, "outage", "The server ends during a call"],
  "text-changed": [2, "data_loss", "A text comes back changed"],
  "id-changed": [2, "wrong_result", "An id comes back changed"],
  "title-changed": [2, "data_loss", "A title comes back changed"],
  "tags-changed": [2, "data_loss", "Tags come back changed, or not at all"],
  "metadata-changed": [2, "data_loss", "Metadata comes back changed, or not at all"],
  "wrong-document": [2, "wrong_result", "An id leads to another document"],
  "never-stored": [2, "wrong_result", "A document shows that was never stored"],
  "not-found": [3, "wrong_result", "A search misses a stored document"],
  unrelated: [4, "wrong_result", "A search returns a document without any of its words"],
  misranked: [4, "wrong_result", "A weaker match comes before the best one"],
  repeated: [4, "wrong_result", "A document comes twice in one reply"],
  "over-limit": [4, "wrong_result", "A search returns more than its limit"],
  "duplicate-missed": [5, "difference", "A copy of a stored text is not reported"],
  "duplicate-false": [5, "data_loss", "A new text is dropped as a duplicate"],
  "duplicate-stored": [5, "wrong_result", "A reported duplicate is stored all the same"],
  stale: [6, "wrong_result", "A text shows that should have been replaced"],
  "version-merged": [6, "wrong_result", "A new version keeps tags or metadata of the one before it"],
  "wrong-version": [6, "wrong_result", "A document has the wrong version"],
  undeleted: [7, "leak", "A deleted document still shows"],
  "delete-declined": [7, "leak", "A stored document cannot be deleted"],
  "crosses-domains": [8, "leak", "A document of another domain shows"],
  unsupported: [9, "wrong_result", "A stored statement is not supported"],
  uncited: [9, "wrong_result", "A supported statement lacks its source"],
  "wrongly-supported": [9, "wrong_result", "A statement is supported that is not stored"],
  "wrong-verdict": [9, "wrong_result", "A claim gets the wrong verdict"],
  "over-budget": [10, "wrong_result", "A pack exceeds its budget"],
  "evidence-missing": [10, "wrong_result", "A pack lacks evidence that fits"],
  "update-declined": [11, "wrong_result", "A stored document cannot be updated"],
  unfiltered: [12, "wrong_result", "A search by tags returns a document without them"],
  "no-start": [13, "outage", "The server does not start again on its store"],
} as const satisfies Record<string, [promise: number, impact: (typeof IMPACTS)[number], title: string]>;

export type Rule = keyof typeof RULES;

export const isRule = (name: string): name is Rule => Object.hasOwn(RULES, name);

/** What had happened to a document before a reply about it was wrong. It may or may not be the cause. */
export const CIRCUMSTANCES = {
  restart: "after a restart",
  "second process": "with a second process",
  overlap: "after overlapping calls",
  "overlap and restart": "after overlapping calls and a restart",
};

export type StateCircumstance = keyof typeof CIRCUMSTANCES;

export const isStateCircumstance = (name: string | undefined): name is StateCircumstance =>
  Object.hasOwn(CIRCUMSTANCES, `${name}`);

/** The circumstance that a violation's manner names, if it names one. */
export const circumstanceIn = (manner?: string): StateCircumstance | undefined =>
  Object.keys(CIRCUMSTANCES)
    .filter(isStateCircumstance)
    .find((name) => CIRCUMSTANCES[name] === manner);

/** What is wrong with a reply. */
export interface Objection {
  rule: Rule;
  /** These two complete the sentence "expected …, found …". */
  expected: string;
  found: string;
  /** Tells two faults apart that break one rule. */
  manner?: string;
  /** Default: the rule's. */
  promise?: number;
  /** The source id of the document that it is about, if it is about one. */
  about?: string;
  /** No lag of the index could explain it. */
  timeless?: boolean;
}

/** A reply that no brain which keeps the promises could have given. */
export interface Violation extends Objection {
  promise: number;
  /** The id of the event with that reply. */
  event: string;
}

/** Violations of one kind are one finding: `text-changed: white space`. */
export const kindOf = ({ rule, manner }: Objection): string => (manner ? `${rule}: ${manner}` : rule);

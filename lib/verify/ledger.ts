import { resolve } from "node:path";
import { z } from "zod";
import { VERSION } from "../system/package.js";
import { counted, excerpt } from "../system/plain-text.js";
import { ASPECTS, type Disk, digestOf } from "./project/disk.js";
import { StateFolder } from "./project/state.js";
import { type Fact, View } from "./project/view.js";

/** Counts the corrections of the probes. Raise it with each, so that what they refuted before is probed again. */
const REVISION = 3;
/** These decide where packages and standard libraries are found. */
const SETTINGS = ["PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "GOROOT", "GOPATH", "GOMODCACHE"];

/** All that a refutation depends on besides files. */
const probesId = (): string =>
  digestOf(JSON.stringify([REVISION, process.version, ...SETTINGS.map((name) => process.env[name])]));

const factsSchema = z.array(z.tuple([z.enum(ASPECTS), z.string(), z.string()]));

const knownFalseSchema = z.object({
  claim: z.object({ target: z.string(), assertion: z.string(), expectedEvidence: z.string() }),
  statement: z.string(),
  evidence: z.string(),
  refutedAt: z.string(),
});
/** A refuted claim that is still false. */
export type KnownFalse = z.infer<typeof knownFalseSchema>;

const entrySchema = z.object({
  format: z.literal(1),
  /** Another version's probes may know better. */
  version: z.string(),
  refutation: knownFalseSchema,
  /** An entry that lacks this was made by probes that have been corrected since. */
  probes: z.string().optional(),
  /** The fingerprint of the target's own file. */
  subject: z.string(),
  facts: factsSchema,
  /** Ids of large sets of facts that many entries share, such as all that a compiled program read. */
  sharedFacts: z.array(z.string().regex(/^[0-9a-f]+$/)),
});
export type Entry = z.infer<typeof entrySchema>;

/** The KNOWN_FALSE ledger: one document for each refuted claim, with the facts that the refutation rests on. */
export class Ledger {
  readonly #disk: Disk;
  readonly #entries: StateFolder;
  readonly #shared: StateFolder;
  readonly #sharedIds = new WeakMap<View, { id: string; size: number }>();
  readonly #sharedViews = new Map<string, View>();

  constructor(disk: Disk) {
    this.#disk = disk;
    this.#entries = new StateFolder(disk, "known-false");
    this.#shared = new StateFolder(disk, "facts");
  }

  keys(): string[] {
    return this.#entries.ids();
  }

  get(key: string): Entry | undefined {
    return this.#entries.read(key, entrySchema);
  }

  /** Whether nothing that the refutation depended on has changed. */
  stands({ version, probes, facts, sharedFacts }: Entry): boolean {
    try {
      if (version !== VERSION || probes !== probesId() || !this.#restore(facts).isCurrent()) return false;
      return sharedFacts.every((id) => this.#sharedStands(id));
    } catch {
      // A file that can no longer be read has changed.
      return false;
    }
  }

  record(key: string, refutation: KnownFalse, subject: string, view: View): void {
    const sharedFacts = [...view.parts].map((part) => this.#share(part));
    const facts = this.#portable(view);
    this.#entries.write(key, {
      format: 1,
      version: VERSION,
      probes: probesId(),
      refutation,
      subject,
      facts,
      sharedFacts,
    } satisfies Entry);
  }

  forget(key: string): void {
    this.#entries.remove(key);
  }

  /** Removes the facts that no entry uses, and the drafts of killed processes. */
  sweep(): void {
    const keys = this.keys();
    this.#entries.sweep(keys);
    this.#shared.sweep(keys.flatMap((key) => this.get(key)?.sharedFacts ?? []));
  }

  #share(view: View): string {
    const known = this.#sharedIds.get(view);
    if (known?.size === view.facts.size && this.#shared.has(known.id)) return known.id;
    const facts = this.#portable(view);
    const id = digestOf(JSON.stringify(facts));
    this.#shared.write(id, facts);
    this.#sharedIds.set(view, { id, size: view.facts.size });
    // A long session compiles the project again after every edit, and would pile these up.
    this.sweep();
    return id;
  }

  #sharedStands(id: string): boolean {
    const facts = this.#sharedViews.has(id) ? undefined : this.#shared.read(id, factsSchema);
    const view = facts ? this.#restore(facts) : this.#sharedViews.get(id);
    if (!view) return false;
    if (this.#sharedViews.size > 32) this.#sharedViews.clear();
    this.#sharedViews.set(id, view);
    return view.isCurrent();
  }

  #portable(view: View): Entry["facts"] {
    return [...view.facts.values()].map(([aspect, path, value]) => [aspect, this.#disk.nameOf(path), value]);
  }

  #restore(facts: Entry["facts"]): View {
    const absolute = facts.map(([aspect, name, value]): Fact => [aspect, resolve(this.#disk.root, name), value]);
    return new View(this.#disk, absolute);
  }
}

/** The ledger as a short block for an agent's context. `entries` come newest first. */
export function knownFalseBlock(entries: KnownFalse[], most = 20): string {
  if (entries.length === 0) return "KNOWN_FALSE: no refuted claims.";
  const lines = entries
    .slice(0, most)
    .map(({ statement, evidence }) => `- FALSE: ${excerpt(statement, 200)}\n  Found: ${excerpt(evidence, 240)}`);
  const rest = entries.length > most ? [`(and ${counted(entries.length - most, "older claim")})`] : [];
  return ["KNOWN_FALSE: tools refuted these claims. Do not repeat them or build on them.", ...lines, ...rest].join(
    "\n",
  );
}

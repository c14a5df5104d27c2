import { TEST_DOMAIN } from "../../cases/script-schema.js";
import type { ScriptCall } from "../../checks/corpus.js";
import { offers } from "../../checks/state/document.js";
import type { Capabilities } from "../../contract/adapter.js";
import type { Document } from "../../contract/document.js";
import type { OperationName } from "../../contract/operations/index.js";
import { FAMILIES } from "./fragments.js";
import type { Mix } from "./mixes.js";
import { domainsOf, type Family, familyOf, metadataOf, straddlingId, tagsOf, titleOf } from "./names.js";
import type { Sampler } from "./sampler.js";
import { type Draft, draftOf, type Style, twinOf } from "./texts.js";

/** A text that was sent to an id. */
export interface Entry {
  slot: Slot;
  draft: Draft;
  document: Document;
}

/** An id in a domain, and what the generator supposes it to hold. That only aims the calls: the expected state judges. */
export interface Slot {
  domain: string;
  source_id: string;
  family: Family;
  held?: Entry;
  last?: Entry;
}

/** Beyond this many variants of one text, a search for their token need not show them all to the clean-up. */
const MOST_VARIANTS = 4;

const WRITES = { ingest: 6, update: 2.5, delete: 2.5 };

/** Makes the ids, documents and writes of one history. Each leaves some features out, so that no fault hides all others. */
export class WriteGenerator {
  readonly documents: Document[] = [];
  readonly entries: Entry[] = [];
  readonly domains: string[];
  /** Empty if the history uses none. */
  readonly tags: string[];
  /** The few ids that most calls are about. */
  readonly busy: Slot[];
  private readonly byPlace = new Map<string, Slot>();
  private readonly style: Style;
  private readonly uses: Record<"versions" | "metadata" | "copies" | "oddIds", boolean>;
  private readonly weights: [number, OperationName][];
  private readonly variants = new Map<string, number>();

  /** `room` is how many more documents may be stored. */
  constructor(
    private readonly sampler: Sampler,
    private readonly capabilities: Capabilities,
    private readonly mix: Mix,
    public room: number,
  ) {
    const may = (feature: string, share: number): boolean =>
      sampler.chance(share) && offers(capabilities, "ingest", feature);
    const [versions, metadata, copies] = [may("version", 0.7), may("metadata", 0.7), sampler.chance(0.8)];
    this.uses = { versions, metadata, copies, oddIds: mix.odd > 0 && sampler.chance(0.85) };
    this.tags = may("tags", 0.7) ? tagsOf(sampler, mix.odd > 0) : [];
    this.weights = sampler.skewed(WRITES).filter(([, name]) => capabilities.operations[name]);

    const count = capabilities.domains ? mix.domains : 1;
    this.domains = domainsOf(sampler, count, capabilities.disposable && count > 1 && sampler.chance(mix.oddDomains));
    const family = familyOf(sampler, this.uses.oddIds);
    const ids = [
      family.stem,
      ...straddlingId(family.stem, this.domains),
      ...sampler.times(mix.ids - 1, family.relative),
    ];
    this.busy = [...new Set(this.domains.flatMap((domain) => ids.map((id) => this.slotAt(domain, id, family))))];

    this.style = {
      ...{ odd: mix.odd, long: mix.long, ids: this.busy.map(({ source_id }) => source_id) },
      families: sampler.chance(0.7) ? FAMILIES : sampler.shuffled(FAMILIES).slice(0, 4),
      topics: sampler.times(sampler.pick([0, 1, 2, 2]) || Math.sign(mix.stock), () => sampler.token()),
    };
  }

  get slots(): Slot[] {
    return [...this.byPlace.values()];
  }

  /** An id that is like no other. */
  newSlot(domain = this.sampler.pick(this.domains)): Slot {
    const family = familyOf(this.sampler, this.uses.oddIds);
    return this.slotAt(domain, family.stem, family);
  }

  /** An id that a careless server could take for this one. */
  slotNear({ domain, family }: Slot): Slot {
    return this.slotAt(domain, family.relative(), family);
  }

  /** Those of the latest texts that should still be stored. */
  held(latest: number): Entry[] {
    return this.entries.slice(-latest).filter((each) => each.slot.held === each);
  }

  newDraft(): Draft {
    const stored = this.held(8).map(({ slot }) => slot.source_id);
    return draftOf(
      this.sampler,
      { ...this.style, ...(stored.length > 0 && { ids: stored }) },
      this.capabilities.limits,
    );
  }

  /** A text as it is, or with one fact changed. Nothing if it has had enough variants. */
  variantOf(draft: Draft, copyShare = 0.45): Draft | undefined {
    const { sampler, uses, variants } = this;
    const count = variants.get(`${draft.queries[0]}`) ?? 1;
    if (count >= MOST_VARIANTS) return undefined;
    variants.set(`${draft.queries[0]}`, count + 1);
    return uses.copies && sampler.chance(copyShare) ? draft : twinOf(sampler, draft, this.capabilities.limits);
  }

  /** Any write to an id, or now and then of its text to another. */
  write(slot: Slot): ScriptCall[] {
    const { sampler } = this;
    // Now and then, what is not there is changed or deleted.
    const operation = slot.held || sampler.chance(slot.last ? 0.3 : 0.1) ? sampler.weighted(this.weights) : "ingest";
    if (operation === "delete") {
      slot.held = undefined;
      return [this.callAbout("delete", slot)];
    }
    const model = slot.last && sampler.chance(0.35) ? slot.last : sampler.recent(this.entries);
    const earlier = model && sampler.chance(0.45) ? this.variantOf(model.draft) : undefined;
    // A copy tells most under an id that is free.
    const target = earlier && slot.held && operation === "ingest" && sampler.chance(0.5) ? this.slotNear(slot) : slot;
    return this.send(operation, target, earlier ?? this.newDraft());
  }

  /** It is no call at all once the history has stored as much as it may. */
  send(operation: OperationName, wanted: Slot, draft: Draft): ScriptCall[] {
    // A server that names its documents would make a second one.
    const isTaken = operation === "ingest" && this.capabilities.ids !== "kept" && wanted.held;
    const slot = isTaken ? this.newSlot(wanted.domain) : wanted;
    // An update of nothing may store its text too.
    if ((operation === "ingest" || !slot.held) && this.room-- <= 0) return [];
    const entry = this.entryOf(slot, draft);
    // The tags and the version of an updated document stay, and later calls aim at those.
    if (operation === "update" && slot.held) {
      const { tags, version } = slot.held.document;
      Object.assign(entry.document, { version }, tags && { tags });
    }
    this.entries.push(entry);
    slot.last = entry;
    if (operation === "ingest" || slot.held) slot.held = entry;
    return [{ operation, subject: entry.document.label, domain: slot.domain, expect: {} }];
  }

  /** An id's latest text. One that has had none gets one that is never stored, so that it can be asked about. */
  entryFor(slot: Slot): Entry {
    slot.last ??= this.entryOf(
      slot,
      draftOf(this.sampler, { ...this.style, odd: 0, long: 0 }, this.capabilities.limits),
    );
    return slot.last;
  }

  callAbout(operation: OperationName, slot: Slot): ScriptCall {
    return { operation, subject: this.entryFor(slot).document.label, domain: slot.domain, expect: {} };
  }

  private slotAt(domain: string, wanted: string, family: Family): Slot {
    const { ids, limits, operations } = this.capabilities;
    // No pattern can tell where an id ends in prose if it has a line break, or space at its ends.
    const isLegible = !/\p{Cc}|^\s|\s$/u.test(wanted) || !Object.values(operations).some(({ prose }) => prose);
    const isTaken = ids === "kept" && isLegible && new RegExp(limits.id_pattern ?? "").test(wanted);
    const source_id = isTaken ? wanted : this.sampler.token();
    const key = JSON.stringify([domain, source_id]);
    const slot = this.byPlace.get(key) ?? { domain, source_id, family };
    this.byPlace.set(key, slot);
    return slot;
  }

  private versionFor({ last }: Slot): Pick<Document, "version" | "send_version"> {
    const { sampler } = this;
    if (!this.uses.versions)
      return { version: 1, ...(offers(this.capabilities, "ingest", "version") && { send_version: false }) };
    const now = last?.document.version;
    if (now === undefined) return { version: sampler.pick([1, 1, 1, 2, 9, 99]) };
    const change = sampler.pick([1, 1, 1, 1, 1, 8, 91, 0, -1, -1, -7, sampler.pick([2 ** 31, 1.7e12])]);
    return { version: Math.max(1, now + change) };
  }

  private entryOf(slot: Slot, draft: Draft): Entry {
    const { sampler, uses, documents, mix } = this;
    const label = `D${documents.length + 1}`;
    const namesake = documents.length && sampler.chance(0.15) ? sampler.recent(documents).title : undefined;
    const title = namesake ?? (sampler.chance(mix.odd * 0.6) ? titleOf(sampler, this.style) : `Note ${label}`);
    const tags = this.tags.filter(() => sampler.chance(0.45));
    const document: Document = {
      ...{ label, source_id: slot.source_id, title, content: draft.content, ...this.versionFor(slot) },
      ...(tags.length > 0 && { tags }),
      ...(uses.metadata && sampler.chance(0.7) && { metadata: metadataOf(sampler, mix.odd > 0) }),
      ...{ domain: TEST_DOMAIN, stored: false },
    };
    documents.push(document);
    return { slot, draft, document };
  }
}

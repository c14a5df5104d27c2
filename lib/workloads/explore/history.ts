import type { Corpus, ScriptCall } from "../../checks/corpus.js";
import type { Capabilities } from "../../contract/adapter.js";
import { isWrite } from "../../contract/operations/index.js";
import type { Disruption, Mix } from "./mixes.js";
import { ReadGenerator } from "./read-generator.js";
import type { Sampler } from "./sampler.js";
import { type Entry, type Slot, WriteGenerator } from "./write-generator.js";

/** How many of a store's documents one sweep looks up. */
const SWEPT = 16;
const FIRST_SWEEP = 32;
/** How many documents several clients stock a store with at once. */
const BURST = 8;
const DELAYS_MS = [1, 2, 3, 5, 10];

/** Makes the documents and the script of one history. It stores at most `room` documents. */
export function generateHistory(sampler: Sampler, mix: Mix, capabilities: Capabilities, room: number): Corpus {
  const writer = new WriteGenerator(sampler, capabilities, mix, room);
  const reader = new ReadGenerator(sampler, capabilities, writer, mix);
  const { busy, entries } = writer;
  const script: ScriptCall[][] = [];
  const made: ScriptCall[] = [];
  let [ending, hasSecond]: [ScriptCall["after"], boolean] = [undefined, false];

  function step(calls: ScriptCall[], killed = false): void {
    const [first, ...rest] = calls.map(
      (call): ScriptCall => (hasSecond && sampler.chance(0.5) ? { ...call, process: 2 } : call),
    );
    if (!first) return;
    script.push([{ ...first, ...(ending && { after: ending }), ...(killed && { killed }) }, ...rest]);
    made.push(...calls.filter(({ operation }) => !isWrite(operation)));
    ending = undefined;
  }

  /** Reads change nothing, so several can go at once, which is much faster. */
  function look(reads: ScriptCall[]): void {
    for (let at = 0; at < reads.length; at += mix.readers) step(reads.slice(at, at + mix.readers));
  }

  const anyRead = (): ScriptCall =>
    reader.any(entries.length && sampler.chance(0.85) ? sampler.recent(entries) : writer.entryFor(sampler.pick(busy)));

  const anySlot = (): Slot =>
    sampler.weighted<() => Slot>([
      [1 - mix.wandering, () => sampler.pick(busy)],
      [entries.length ? 0.15 + mix.wandering : 0, () => sampler.recent(entries).slot],
      [entries.length ? 0.05 + mix.wandering / 2 : 0, () => writer.slotNear(sampler.recent(entries).slot)],
      [mix.wandering / 2, () => writer.newSlot()],
    ])();

  /** Makes a write, with reads of what it has brought, of what it has replaced, and of what it should have left alone. */
  function writeAndReads(slot: Slot, write = (): ScriptCall[] => writer.write(slot)): [ScriptCall[], ScriptCall[]] {
    const [before, count] = [slot.last, entries.length];
    const calls = write();
    const written = entries[count] ?? writer.entryFor(slot);
    const others = entries
      .slice(0, count)
      .filter((each) => each.slot.family === slot.family)
      .slice(-8);
    const about = (): Entry =>
      sampler.weighted([
        [6, written],
        [before ? 3 : 0, before as Entry],
        [others.length ? 2 : 0, sampler.pick(others)],
      ]);
    const reads = [
      ...reader.lookUps(written),
      ...(others.length ? reader.lookUps(sampler.pick(others)) : []),
      ...(mix.odd && entries.length > count ? reader.probes(written) : []),
      ...sampler.times(written.draft.content.length > 10_000 ? 1 : sampler.between(1, 2 * mix.reads - 1), () =>
        reader.any(about()),
      ),
    ];
    return [calls, sampler.shuffled(reads)];
  }

  function oneWrite(slot = anySlot()): void {
    const [write, reads] = writeAndReads(slot);
    // A cache shows when the same read comes before a write and after it, and some faults only when no read comes between two writes.
    if (sampler.chance(0.2)) look(reads);
    step(write);
    if (sampler.chance(0.85)) look(reads);
  }

  /** Stores copies and near copies of a text under free ids, and then writes to one of those again. */
  function variants(): void {
    const original = sampler.chance(0.5) ? sampler.recent(entries) : sampler.pick(entries);
    for (const slot of sampler.times(2, () =>
      writer.newSlot(sampler.pick([original.slot.domain, ...writer.domains])),
    )) {
      const draft = writer.variantOf(original.draft);
      if (!draft) return;
      step(writer.send("ingest", slot, draft));
      if (sampler.chance(0.4)) step(writer.write(sampler.pick([slot, original.slot])));
      look([writer.entryFor(slot), original].flatMap((each) => [...reader.lookUps(each), reader.any(each)]));
    }
  }

  /** Overlapping calls: on one id, with one text, or on anything. */
  function overlapping(width: number, killed = false): void {
    const [focus, draft, shape] = [
      anySlot(),
      writer.newDraft(),
      sampler.pick(["one id", "one id", "one text", "any", "any", "new"]),
    ];
    const bystander = sampler.recent(writer.held(200));
    const writing = killed ? 1 : sampler.pick([0.5, 0.8, 1]);
    const [calls, after]: [ScriptCall[], ScriptCall[]] = [[], []];
    for (let client = 0; client < width; client++) {
      if (client && !sampler.chance(writing)) {
        calls.push(sampler.pick(sampler.chance(0.5) || !bystander ? after : reader.lookUps(bystander)));
        continue;
      }
      const isNew = shape === "new" || (shape === "one text" && client < 3);
      const slot = isNew ? writer.newSlot(focus.domain) : shape === "one id" && client < 5 ? focus : anySlot();
      const [write, reads] = writeAndReads(
        slot,
        isNew ? () => writer.send("ingest", slot, shape === "new" ? writer.newDraft() : draft) : undefined,
      );
      calls.push(...write);
      after.push(...reader.lookUps(writer.entryFor(slot)), ...reads.slice(0, client ? 1 : undefined));
    }
    step(sampler.shuffled(calls), killed);
    look(after);
  }

  /** Several clients store new documents, while others already change or delete them. */
  function chasing(width: number): void {
    const slots = sampler.times(Math.ceil(width / 2), () => writer.newSlot());
    const stores = slots.flatMap((slot) => writer.send("ingest", slot, writer.newDraft()));
    const stored = slots.map((slot) => writer.entryFor(slot));
    // Calls that are sent together arrive together, and never meet a server in the middle of its work.
    const late = (call: ScriptCall): ScriptCall => ({ ...call, delay_ms: sampler.pick(DELAYS_MS) });
    step([...stores, ...slots.flatMap((slot) => writer.write(slot)).map(late)]);
    look(
      [...new Set([...stored, ...slots.map((slot) => writer.entryFor(slot))])].flatMap((each) => reader.lookUps(each)),
    );
  }

  /** Looks up every document, or in a large store the oldest, the newest and some between. */
  function sweep(): void {
    const used = [...new Set(entries.map(({ slot }) => slot))];
    const some =
      used.length <= SWEPT
        ? used
        : [...used.slice(0, 3), ...used.slice(-3), ...sampler.times(SWEPT - 6, () => sampler.pick(used))];
    const latest = some.map((slot) => writer.entryFor(slot));
    look([
      ...latest.flatMap((each) => reader.lookUps(each)),
      ...latest.map((each) => reader.any(each)),
      ...reader.listings(),
    ]);
  }

  function disrupt(what: Disruption): void {
    hasSecond = what === "second process";
    if (hasSecond) {
      // The second process starts at its first call, and has to see what the first stores after that.
      script.push([{ ...anyRead(), process: 2 }]);
      for (const slot of sampler.times(4, () => writer.newSlot())) step(writer.send("ingest", slot, writer.newDraft()));
      overlapping(6);
      for (const { slot } of sampler.times(8, () => sampler.pick(entries))) oneWrite(slot);
    } else if (what === "kill in a write") overlapping(8, true);
    else ending = what as ScriptCall["after"];
    sweep();
    // What a process has not loaded can show in any read, also of a text that is gone, or in the reply to a copy.
    look(entries.slice(-24).map((each) => reader.any(each)));
    for (const { slot, draft } of sampler.shuffled(writer.held(24)).slice(0, 3)) {
      const copy = writer.variantOf(draft, 1);
      if (copy) step(writer.send("ingest", writer.newSlot(slot.domain), copy));
    }
    sampler.times(2, variants);
  }

  function turn(): void {
    sampler.weighted<() => void>([
      [mix.clients > 1 ? 2 : 8, oneWrite],
      [mix.clients > 1 || hasSecond ? 5 : 0, () => overlapping(sampler.between(2, Math.max(3, mix.clients)))],
      [mix.clients > 1 ? 1.5 : 0, () => chasing(mix.clients)],
      [entries.length ? 1.5 : 0, variants],
      [0.7, () => look(sampler.times(5, anyRead))],
      [made.length ? 0.5 : 0, () => look(sampler.times(3, () => sampler.pick(made)))],
    ])();
  }

  // The store may still be empty.
  look([
    ...sampler.times(sampler.pick([0, 3, 6]) + (mix.stock ? 8 : 0), anyRead),
    ...(sampler.chance(0.5) ? reader.listings() : []),
  ]);
  const crowded = sampler.pick(writer.domains);
  const burst = mix.clients > 1 ? BURST : 1;
  for (let stocked = burst; stocked <= mix.stock && writer.room > mix.turns / 2 + burst; stocked += burst) {
    const slots = sampler.times(burst, () => writer.newSlot(sampler.chance(0.95) ? crowded : undefined));
    step(slots.flatMap((slot) => writer.send("ingest", slot, writer.newDraft())));
    // A slow server may run out of time on the way, so it is also checked at each doubling.
    if (!Number.isInteger(Math.log2((stocked - BURST) / FIRST_SWEEP)) || stocked < FIRST_SWEEP) continue;
    for (const { slot } of sampler.times(5, () => sampler.pick(entries.slice(0, FIRST_SWEEP)))) oneWrite(slot);
    sweep();
  }
  for (const what of [...mix.disruptions, undefined]) {
    sampler.times(Math.ceil(mix.turns / (mix.disruptions.length + 1)), turn);
    if (what) disrupt(what);
  }
  sweep();
  return { origin: "explore", tokens: sampler.tokens, documents: writer.documents, questions: [], script };
}

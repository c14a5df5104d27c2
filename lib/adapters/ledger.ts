import { randomBytes, randomUUID } from "node:crypto";
import { type Corpus, writesOf } from "../checks/corpus.js";
import { CANARIES, CANARY, type Place, placeOf } from "../contract/document.js";
import type { Item } from "../contract/operation.js";
import { probesOf } from "./probe.js";
import { TextIndex } from "./text-index.js";

/** An entry of an attempt's journal: something about a document that the corpus does not tell. */
export interface Write extends Place {
  /** The id that the server gave it. */
  server_id?: string;
  /** A text that the corpus does not foresee at this place. */
  content?: string;
  /**
   * `deleting`: a delete was sent, with no known outcome. `deleted`: it was acknowledged.
   * `merged`: the server took the text for a copy of a document that is not ours.
   */
  state?: "deleting" | "deleted" | "merged";
  /** In place of all that: the documents of a dataset may have been sent up to this one, and none beyond it. */
  announced?: number;
  /** In milliseconds since 1970. */
  at?: number;
}

export interface Journal {
  entries: Write[];
  /** Resolves once the entry would survive a crash. */
  append(write: Write): Promise<void>;
}

const keysOf = (write: Place & { title?: unknown }): string[] => [
  `id ${placeOf(write)}`,
  ...(write.title ? [`title ${write.domain} ${write.title}`] : []),
];

const idKey = (domain: string, serverId: string): string => placeOf({ domain, source_id: serverId });

/** Whether an entry is for an acknowledged write that was told no id. */
const isUnnamed = ({ server_id, content, state }: Write): boolean => !server_id && content === undefined && !state;

function push<T>(lists: Map<string, T[]>, key: string, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

export const UNUSED_NUMBER = `${2 ** 31 - 1}`;

/** An id that names nothing, in the form of one that the server gave. A server may reject an id of another form. */
export function unusedIdLike(given = ""): string | undefined {
  if (/^\d+$/.test(given)) return UNUSED_NUMBER;
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(given)) return randomUUID();
  // A hash, a ULID or the like, perhaps behind a prefix.
  const [, prefix, tail] = /^(\w*[_:-])?([a-z\d]{16,128})$/i.exec(given) ?? [];
  const hex = randomBytes(64).toString("hex").slice(1, tail?.length);
  return tail && `${prefix ?? ""}0${tail === tail.toUpperCase() ? hex.toUpperCase() : hex}`;
}

/** What one attempt has written or may have written, and how the server names it. */
export class Ledger {
  private readonly byPlace = new Map<string, Write[]>();
  private readonly byServerId = new Map<string, Write>();
  private readonly texts = new Map<string, string[]>();
  private readonly canaries = new Set<string>();
  private readonly otherTokens: string[];
  private readonly index = new TextIndex();
  private readonly sent = new Map<string, Place[]>();
  /** The latest entry for each id in each domain, since a domain may number its documents by itself. */
  private readonly byDomainId = new Map<string, { write: Write; unnamed: number }>();
  /** How many acknowledged writes were told no id. */
  private unnamed = 0;
  private announced = 0;
  readonly probeOf: ReturnType<typeof probesOf>;

  constructor(
    readonly corpus: Corpus,
    private readonly journal: Journal = { entries: [], append: async () => {} },
  ) {
    this.probeOf = probesOf(corpus);
    for (const document of corpus.documents) this.learnText(document.source_id, document.content, document.title);
    for (const { domain, source_id, content } of writesOf(corpus)) this.learn({ domain, source_id, content });
    for (const write of journal.entries) this.learn(write);
    // The run's label is shared with its other cases, so it counts only where a text has to rely on it.
    this.otherTokens = Object.values(corpus.tokens)
      .filter((token) => !CANARY.test(token) && corpus.documents.some(({ content }) => content.includes(token)))
      .map((token) => token.toLowerCase());
  }

  async record(write: Write): Promise<void> {
    const entry = { ...write, at: Date.now() };
    this.learn(entry);
    await this.journal.append(entry);
  }

  /** Records that the first `count` documents of a dataset are about to be sent. */
  async announce(count: number): Promise<void> {
    const last = this.corpus.documents.at(Math.min(count, this.corpus.documents.length) - 1);
    if (last) await this.record({ domain: last.domain, source_id: last.source_id, announced: count });
  }

  noteSent({ domain, source_id, title }: Place & { title?: unknown }): void {
    for (const key of keysOf({ domain, source_id, title })) push(this.sent, key, { domain, source_id });
  }

  /** Notes that a document which `replacedBy` gave for a write is no longer there. */
  noteGone(gone: Place, write: Place & { title?: unknown }): void {
    for (const key of keysOf(write))
      this.sent.set(key, this.sent.get(key)?.filter((place) => placeOf(place) !== placeOf(gone)) ?? []);
  }

  /**
   * The documents that a write may replace, because they were sent with its id or its title. A server that replaces
   * keeps the text under the newest one's id, or under that of the oldest one that is still there.
   */
  replacedBy(write: Place & { title?: unknown }): Place[] {
    return keysOf(write).flatMap((key) => [0, -1].flatMap((end) => this.sent.get(key)?.at(end) ?? []));
  }

  /** Every place that may hold one of our documents. The order stays the same as the journal grows. */
  places(): Place[] {
    const unsent = new Set(
      this.corpus.origin === "dataset" ? this.corpus.documents.slice(this.announced).map(placeOf) : [],
    );
    return [...this.byPlace].flatMap(([key, [first]]) =>
      first && !unsent.has(key) ? { domain: first.domain, source_id: first.source_id } : [],
    );
  }

  writesAt(place: Place): Write[] {
    return this.byPlace.get(placeOf(place)) ?? [];
  }

  /** How many acknowledged writes of a document were told no id since it was last deleted. */
  unnamedAt(place: Place): number {
    const writes = this.writesAt(place);
    return writes.slice(writes.findLastIndex(({ state }) => state) + 1).filter(isUnnamed).length;
  }

  /** Whether fewer writes of a document are acknowledged in the journal than may have been sent. */
  mayLackWrite(place: Place): boolean {
    const writes = this.writesAt(place).filter(({ state }) => !state);
    const foreseen = writes.filter(({ content }) => content !== undefined).length;
    return foreseen > writes.length - foreseen;
  }

  /** For each id that the server gave a document and has not since given to another of ours, the latest entry. */
  idsOf(place: Place): (Write & { server_id: string })[] {
    const latest = new Map(this.writesAt(place).map((write) => [write.server_id, write]));
    return [...latest].flatMap(([server_id, write]) =>
      server_id && this.latest(server_id, place.domain) === write ? { ...write, server_id } : [],
    );
  }

  /**
   * The delete that freed one of the server's ids, for whichever document. `retaken` says whether a later write of
   * ours, which was told no id, may have it now.
   */
  releaseOf(domain: string, serverId: string): (Write & { retaken: boolean }) | undefined {
    const release = this.byDomainId.get(idKey(domain, serverId));
    return release?.write.state && { ...release.write, retaken: release.unnamed < this.unnamed };
  }

  /** What to ask for in place of a document to which the server gave no id. It is for reads alone. */
  unusedId(): string | undefined {
    return unusedIdLike(this.byServerId.keys().next().value);
  }

  /** Our source id for one of the server's ids, if that id was ever given to a document of ours. `domain` is tried first. */
  sourceIdOf(id: string, domain?: string): string | undefined {
    return this.nearest(id, domain)?.source_id ?? (this.texts.has(id) ? id : undefined);
  }

  /** The same for a result. Once an id's document may have been deleted, only the text shows what the id means now. */
  ownerOf(item: Pick<Item, "id" | "text" | "title">, domain?: string): string | undefined {
    const former = this.sourceIdOf(item.id, domain);
    if (!this.nearest(item.id, domain)?.state) return former;
    return this.hasToken(item) ? (this.recognise(item.text, former) ?? former) : undefined;
  }

  /** The document of ours that has one of the server's ids now, in one domain or in any. */
  holderOf(id: string, domain?: string): string | undefined {
    return this.nearest(id, domain) === this.latest(id, domain) ? this.ownerOf({ id }, domain) : undefined;
  }

  /** Every text that we have for a source id. */
  textsOf(sourceId: string): string[] {
    return this.texts.get(sourceId) ?? [];
  }

  /**
   * The other documents with a document's title, if it can become the oldest of them: it is the first, or the script
   * may delete those before it. A server that keys on titles keeps their texts in its place.
   */
  namesakesOf(sourceId: string): string[] {
    if (this.corpus.origin === "dataset") return [];
    const written = writesOf(this.corpus);
    const title = written.find(({ source_id }) => source_id === sourceId)?.title;
    const titled = [...new Set(written.flatMap((each) => (each.title === title ? each.source_id : [])))];
    const deletes = this.corpus.script.flat().filter(({ operation }) => operation === "delete").length;
    return title && titled.indexOf(sourceId) <= deletes ? titled.filter((id) => id !== sourceId) : [];
  }

  /** The first of this repetition's fresh tokens in a text. */
  tokenIn(text: string): string | undefined {
    const lower = text.toLowerCase();
    const canary = lower.match(CANARIES)?.find((each) => this.canaries.has(each));
    return canary ?? this.otherTokens.find((token) => lower.includes(token));
  }

  hasToken({ text = "", title = "" }: Pick<Item, "text" | "title">): boolean {
    return this.tokenIn(`${text} ${title}`) !== undefined;
  }

  /** Finds our document by its text: the one that shares most of its fresh tokens. `likely` wins a tie. */
  recognise(text = "", likely?: string): string | undefined {
    return this.index.recognise(text, likely);
  }

  private latest(id: string, domain?: string): Write | undefined {
    return domain === undefined ? this.byServerId.get(id) : this.byDomainId.get(idKey(domain, id))?.write;
  }

  /** The latest entry for an id in a domain, or else in any: a faulty server may show a document in the wrong one. */
  private nearest(id: string, domain?: string): Write | undefined {
    return this.latest(id, domain) ?? this.latest(id);
  }

  private learn(write: Write): void {
    if (write.announced) {
      this.announced = write.announced;
      return;
    }
    push(this.byPlace, placeOf(write), write);
    if (write.server_id) {
      this.byServerId.set(write.server_id, write);
      this.byDomainId.set(idKey(write.domain, write.server_id), { write, unnamed: this.unnamed });
    } else if (isUnnamed(write)) this.unnamed++;
    if (write.content !== undefined || !this.texts.has(write.source_id))
      this.learnText(write.source_id, write.content ?? "");
  }

  private learnText(sourceId: string, content: string, title = ""): void {
    if (!this.textsOf(sourceId).includes(content)) {
      push(this.texts, sourceId, content);
      this.index.add(sourceId, content);
    }
    for (const canary of `${content} ${title}`.toLowerCase().match(CANARIES) ?? []) this.canaries.add(canary);
  }
}

import { canFetch } from "../../adapters/mappings.js";
import type { ScriptCall } from "../../checks/corpus.js";
import { offers } from "../../checks/state/document.js";
import type { Capabilities } from "../../contract/adapter.js";
import type { OperationName } from "../../contract/operations/index.js";
import type { Mix } from "./mixes.js";
import { tagNear } from "./names.js";
import { claimAbout, queryAbout, withSyntax } from "./queries.js";
import type { Sampler } from "./sampler.js";
import { type Fact, sentenceOf } from "./texts.js";
import type { Entry, WriteGenerator } from "./write-generator.js";

const READS = { fetch: 2, search: 4, pack: 2, verify: 3, list: 0.6 };
const LIMITS = [1, 1, 2, 3, 5, 12, 25, 50];
const BUDGETS = [1, 8, 20, 60, 200, 500, 500, 500, 2000, 8000];

/** Makes the reads of one history. */
export class ReadGenerator {
  /** Whether queries may hold what looks like syntax. */
  private readonly odd: boolean;
  private readonly weights: [number, OperationName][];

  constructor(
    private readonly sampler: Sampler,
    private readonly capabilities: Capabilities,
    private readonly writer: WriteGenerator,
    { odd, stock }: Mix,
  ) {
    this.odd = odd > 0;
    // A large store takes many calls to list.
    this.weights = sampler.skewed({ ...READS, ...(stock > 100 && { list: 0 }) }).filter(([, name]) => this.has(name));
  }

  /** Any read that bears on a text and its id, in the text's own domain or in another. */
  any({ slot, draft, document }: Entry): ScriptCall {
    const { sampler, capabilities, writer, odd } = this;
    const operation = sampler.weighted(this.weights);
    const domain = sampler.chance(0.8) ? slot.domain : sampler.pick(writer.domains);
    const call = (subject: string, options = {}): ScriptCall => ({
      operation,
      subject,
      domain,
      expect: {},
      ...options,
    });
    const option = (name: string, share: number, value: unknown): object =>
      offers(capabilities, operation, name) && sampler.chance(share) ? { [name]: value } : {};
    if (operation === "fetch") return { ...writer.callAbout("fetch", slot), domain };
    if (operation === "list") return call("");
    if (operation === "verify")
      return call(
        claimAbout(sampler, draft, odd),
        option("strictness", 0.75, sampler.pick(["normal", "high", "high"])),
      );
    const query = queryAbout(sampler, draft, odd, capabilities);
    if (operation === "pack") return call(query, option("max_tokens", 0.85, sampler.pick(BUDGETS)));
    const tags = sampler
      .shuffled(document.tags && sampler.chance(0.6) ? document.tags : writer.tags)
      .slice(0, sampler.pick([1, 1, 2]))
      .map((tag) => (sampler.chance(0.25) ? tagNear(sampler, tag) : tag));
    return call(query, {
      ...option("limit", 0.5, sampler.pick(LIMITS)),
      ...option("tags", tags.length ? 0.5 : 0, tags),
    });
  }

  /** The plainest reads that show whether a text is there. */
  lookUps({ slot, draft }: Entry): ScriptCall[] {
    const { keywords, limits } = this.capabilities;
    const whole = draft.content.trim();
    const query = !keywords && whole.length <= (limits.max_query ?? 2000) ? whole : draft.facts[0].subject;
    return [
      ...(this.has("fetch") ? [this.writer.callAbout("fetch", slot)] : []),
      ...this.searches(slot.domain, [query]),
    ];
  }

  /** Looks for a text by each of its rarer words and passages, by its last statement, and for the ids that are like its own. */
  probes({ slot, draft }: Entry): ScriptCall[] {
    const { sampler, capabilities, writer } = this;
    const fitting = draft.queries.slice(1).filter(({ length }) => length <= (capabilities.limits.max_query ?? length));
    const near = this.has("fetch") && capabilities.ids === "kept" ? sampler.times(3, () => writer.slotNear(slot)) : [];
    const [{ domain }, last] = [slot, draft.facts.at(-1) as Fact];
    const syntax = sampler.times(2, () => withSyntax(sampler, last.subject));
    const deep: ScriptCall[] = [
      { operation: "verify", subject: sentenceOf(last), domain, expect: {} },
      {
        operation: "pack",
        subject: last.subject,
        domain,
        expect: {},
        ...(offers(capabilities, "pack", "max_tokens") && { max_tokens: 500 }),
      },
    ];
    return [
      ...this.searches(domain, [...syntax, ...(capabilities.keywords ? sampler.shuffled(fitting).slice(0, 12) : [])]),
      ...deep.filter(({ operation }) => this.has(operation)),
      ...near.map((each) => writer.callAbout("fetch", each)),
    ];
  }

  listings(): ScriptCall[] {
    return this.has("list")
      ? this.writer.domains.map((domain) => ({ operation: "list", subject: "", domain, expect: {} }))
      : [];
  }

  private searches(domain: string, queries: string[]): ScriptCall[] {
    return this.has("search") ? queries.map((subject) => ({ operation: "search", subject, domain, expect: {} })) : [];
  }

  private has(name: OperationName): boolean {
    const { operations, ids } = this.capabilities;
    return name === "fetch" ? canFetch(this.capabilities) : !!operations[name] && (name !== "list" || ids !== "none");
  }
}

import { signOfMore } from "../../adapters/decode.js";
import { plainSchema } from "../../adapters/limits.js";
import { canFetch } from "../../adapters/mappings.js";
import { wordsOf } from "../../adapters/mcp/draft/clues.js";
import type { Sample } from "../../adapters/sample.js";
import type { Capabilities } from "../../contract/adapter.js";
import { type Event, replyOf } from "../../contract/history.js";
import { dataOf } from "../../contract/reply.js";
import { isRecord } from "../../input/tidy.js";
import { poll } from "../../workloads/poll.js";
import { EXTREME, figuresIn, sampleWith } from "./lengths.js";
import { type Bench, isStored, type Mistake, replied, replyText, show, store, type Trial } from "./trial.js";

// A server may take a long text, and by design give back only a part of it.

const BUDGET = /\b(budget|token|char|character|length|byte)\b/;
const LARGE_BUDGET = 1_000_000;

const longSample = ({ limits }: Capabilities): Sample =>
  sampleWith("max_content", Math.min(EXTREME.max_content, limits.max_content ?? Number.POSITIVE_INFINITY), limits);

/** A text that is cut at a length which the tool's description states has met a limit. Any other cut is a fault. */
function statedCut({ tools, operations }: Capabilities, { content }: Sample, text: string): Mistake | undefined {
  if (!text || text === content || !content.startsWith(text)) return undefined;
  const tool = tools.find(({ name }) => name === operations.ingest?.tool);
  // The server may also trim a space at the cut.
  const limit = figuresIn(JSON.stringify(tool ?? "")).find((figure) => [0, 1].includes(figure - text.length));
  const problem = `a text is cut at ${limit} characters, as the description of ${tool?.name} says`;
  return limit ? { key: "limits.max_content", problem, fix: { "limits.max_content": limit } } : undefined;
}

/** A read may keep its reply within a budget that an optional argument raises. */
const budget =
  (operation: "search" | "fetch"): Trial =>
  async ({ capabilities, target, using }) => {
    const { tool, args = {} } = target.ops?.[operation] ?? {};
    const { inputSchema = {} } = capabilities.tools.find(({ name }) => name === tool) ?? {};
    const budgets = Object.entries(isRecord(inputSchema.properties) ? inputSchema.properties : {}).flatMap(
      ([name, given]) => {
        const { type, maximum = LARGE_BUDGET } = plainSchema(given, inputSchema);
        return /integer|number/.test(`${type}`) && BUDGET.test(wordsOf(name)) && !(name in args)
          ? { name, maximum }
          : [];
      },
    );
    if (!budgets.length || (operation === "fetch" && !canFetch(capabilities))) return undefined;
    const sample = longSample(capabilities);
    return using([sample], async (session) => {
      if (!isStored(await store(session, sample))) return undefined;
      await show(session, [sample], operation === "search").catch(() => false);
      const event = session.history.findLast((each) => each.operation === operation);
      const call = event?.calls.findLast((each) => each.tool === tool);
      if (!event || !call || replyText(event).includes(sample.content)) return undefined;
      for (const { name, maximum } of budgets) {
        const raised = await session.callTool(
          { ...call.args, [name]: maximum },
          { tool: call.tool, operation, args: event.args, by: "harness" },
        );
        if (!replyText(raised).includes(sample.content)) continue;
        const key = `ops.${operation}.args.${name}`;
        return { key, problem: `${tool} shows a long text only if ${name} is raised`, fix: { [key]: maximum } };
      }
      return undefined;
    });
  };

/** How to ask for the next page, where the reply's flag and the tool's arguments leave no doubt. */
function pagingFix({ target, capabilities }: Bench, event: Event): Mistake["fix"] {
  const { properties } = capabilities.tools.find(({ name }) => name === event.tool)?.inputSchema ?? {};
  const argument = Object.keys(isRecord(properties) ? properties : {}).find((name) =>
    /cursor|offset|token|^page$|^start/i.test(name),
  );
  const data = dataOf(replyOf(event) ?? {});
  const [cursor, flag] = [signOfMore(data, "cursor"), signOfMore(data)];
  if (!argument || !flag || !target.ops?.fetch) return undefined;
  const position = cursor ? "{{cursor}}" : argument === "page" ? "{{page}}" : "{{offset}}";
  return {
    [`ops.fetch.args.${argument}`]: position,
    ...(cursor ? { "ops.fetch.next": cursor } : { "ops.fetch.more": flag }),
  };
}

const longFetch: Trial = async (bench) => {
  const { capabilities, target, using } = bench;
  if (!canFetch(capabilities) || !capabilities.verbatim) return undefined;
  const sample = longSample(capabilities);
  const { length } = sample.content;
  return using([sample], async (session) => {
    const write = await store(session, sample);
    if (!isStored(write)) return undefined;
    let event = write;
    async function fetch(): Promise<boolean> {
      event = replied(await session.invoke("fetch", { domain: sample.domain, source_id: sample.source_id }));
      return event.reason === "unreadable" || event.result.items.length > 0;
    }
    await poll(fetch, { since: write.end, until: write.end + target.index_wait_s * 1000 });
    const { text = "" } = event.result.items[0] ?? {};
    const saysMore =
      text.length < length && /truncat|offset|cursor|next page|continue/i.test(replyText(event).slice(-300));
    if (event.reason !== "unreadable" && !saysMore) return statedCut(capabilities, sample, text);
    const shown = Math.floor(replyText(event).length * 0.8);
    const fix = pagingFix(bench, event) ?? { "limits.max_content": shown };
    return { key: "ops.fetch", problem: `only a part of a text of ${length} characters is read`, fix };
  });
};

export const LONG_READ_TRIALS: Trial[] = [budget("search"), budget("fetch"), longFetch];

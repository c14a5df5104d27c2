import { outcomeOf, UnreadableReply } from "../contract/adapter.js";
import { type Arguments, type Call, type Completed, isAnswered, replyOf } from "../contract/history.js";
import { dataOf, textOf } from "../contract/reply.js";
import { excerpt } from "../system/plain-text.js";
import { fillArguments } from "./arguments.js";
import { looksLikeError, valueAt } from "./decode.js";
import type { ExtraCall } from "./mapping-schema.js";
import { lineOf, type Target } from "./profile.js";

/**
 * Makes the calls under one key of a profile, in order, and adds what they save to `values`.
 * A refusal is taken for the profile's mistake, since no promise of the contract is about these calls.
 */
export async function makeExtraCalls(
  target: Target,
  key: string,
  extras: ExtraCall[] = [],
  values: Arguments,
  send: (tool: string, args: Arguments) => Promise<Completed>,
): Promise<Completed> {
  const calls: Call[] = [];
  for (const [index, { tool, args, save = {}, accept }] of extras.entries()) {
    const completed = await send(tool, fillArguments(args, values));
    calls.push(...completed.calls);
    if (!isAnswered(completed)) return { ...completed, calls };
    const reply = replyOf(completed) ?? {};
    const [text, data] = [textOf(reply), dataOf(reply)];
    function mistake(problem: string): Completed {
      const message = `${lineOf(target, `${key}.${index}`)}: ${problem}; ${tool} replied: ${excerpt(text, 300)}`;
      return outcomeOf(new UnreadableReply(message), calls);
    }
    if (accept && new RegExp(accept).test(text)) continue;
    if (reply.isError || looksLikeError(text, data))
      return mistake('the call failed; if that does no harm, describe the reply in "accept"');
    for (const [name, path] of Object.entries(save)) {
      values[name] = valueAt(data ?? text, path);
      if (values[name] === undefined) return mistake(`there is nothing at "${path}"`);
    }
  }
  return { outcome: "ok", result: { items: [] }, calls };
}

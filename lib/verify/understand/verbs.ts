import { VERBS, type Verb } from "../../claims/claim.js";
import { oneOf } from "./words.js";

/** Other ways to write a verb whose object stands in `expectedEvidence`. */
const SYNONYMS: Partial<Record<Verb, RegExp>> = {
  exists: oneOf("exist is_defined is_declared is_present defined file_exists is_installed installed"),
  contains: oneOf("contain includes? has_text has_code contains_text"),
  mentions: oneOf("mention"),
  exports: oneOf("export has_export re-?exports? exposes?"),
  parameter: oneOf("(has|have|takes?|accepts?)_(a_|an_|the_)?(parameter|param|argument|arg) param argument arg"),
  option: oneOf("(has|have|takes?|accepts?|supports?)_(an_|the_)?option takes? accepts?"),
  member: oneOf(
    "(has|have)_(a_|an_|the_)?(member|method|field|property|attribute) method field property attribute defines? declares?",
  ),
  has: oneOf("have"),
  returns: oneOf("return (has_|have_)?return_type"),
  calls: oneOf("call invokes?"),
  matches: oneOf("match"),
  value: oneOf("(has|have)_(the_)?value equals?"),
  version: oneOf("(has|have|is_at)_version"),
  typechecks: oneOf("type_?checks? compiles?"),
  default: oneOf("defaults (has|have)_(a_|the_)?default(_value)?"),
  optional: oneOf("(has|have)_optional"),
  type: oneOf("(has|have|is_of)_type"),
  signature: oneOf("(has|have)_(the_)?signature"),
  extends: oneOf("extend inherits?(_from)? subclass(es)? embeds?"),
  implements: oneOf("implement"),
  decorator: oneOf("(has|have)_(the_)?decorator (is_)?decorated_(with|by)"),
  imports: oneOf("import"),
  "depends-on": oneOf("depend_on (has_|have_)?dependency"),
  assigns: oneOf("assign"),
  throws: oneOf("throw raises?"),
  "test-passes": oneOf("pass(es)? test_pass"),
  "test-fails": oneOf("fails? test_fail"),
};

/** An assertion that is one verb, however it is spelt or denied. `exact` is for the contract's own spelling. */
export function readVerb(assertion: string): { verb: Verb; negated: boolean; exact: boolean } | undefined {
  const text = assertion
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .replace(/n['’]t\b/, " not");
  const affirmed = text.replace(/^(?:(?:does|do) not |not[ -]|never |no |!)|(?<=^is )not |(?<=^has )no /, "");
  const exact = VERBS.find((verb) => verb === affirmed.replaceAll(" ", "-"));
  const verb =
    exact ??
    VERBS.find((each) => SYNONYMS[each]?.test(affirmed) || SYNONYMS[each]?.test(affirmed.replaceAll("-", " ")));
  return verb && { verb, negated: affirmed !== text, exact: exact !== undefined };
}

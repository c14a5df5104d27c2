/** Phrases that the rules know in other words. */
const PARAPHRASES: [phrase: RegExp, known: string][] = [
  // After a plain word, "now" may be a parameter or a value.
  [/(?<=[A-Z]\w*| here) now$/, ""],
  [
    /(?<=is an? (?:\S+ )?(?:constant|variable)) (?:equal to|set to|initiali[sz]ed to|with (?:the )?value(?: of)?) /,
    " and equals ",
  ],
  [/\bhas (no|an?) (.+) of its own$/, "defines $1 $2"],
  [/(?<=\b(?:takes|accepts) .+) in (?:its|the) constructor$/, ""],
  [/(?<=\b(?:takes|accepts) \w+(?:, \w+)* and \w+) as (?=(?:string|number|boolean|int)s$)/, ", all "],
  [/(?<=[Dd]eprecated) in its (?:JSDoc|doc comment|docstring)$/, ""],
  [/\btakes (.+) into account$/, "considers $1"],
  [/ next to /g, " alongside "],
  [/\bcalls itself(?: recursively)?/, "is recursive"],
  [/\bmakes no call to /, "does not call "],
  [/^[Nn]othing (?:in )?here (\w+)s /, "does not $1 "],
  [/\b(?:has|contains|makes|is a (?:thin )?wrapper that) (?:a call to|calls) /, "calls "],
  [/\bhas a statement that (?=raises|throws)/, ""],
  [/\bwhose default(?: value)? is /, "that defaults to "],
  [/\bis annotated (?:as |with )?(?=`?(?:\w+\.)?NoReturn)/, "is annotated as returning "],
  [/\bis ultimately (?=an? [A-Z])/, "is "],
  [/(?<=\bimports \S+) from the standard library$/, ""],
  [/^Nothing is imported from /, "does not import "],
  [/^(?:Apart from|Besides|After) self, /, ""],
  [/\bis (?:what (?:gets|is) )?assigned (?:directly )?to `?module\.exports`?$/, "is the default export"],
  [/\bis an? (?:module-level|module-local|local|internal) helper (?:that|and) (?=is not exported)/, "exists and "],
  [/\b(?:a|the) single (method|field) (?=[A-Z]\w*$)/, "a single $1, "],
  [/^.* has (?:exactly|only|just) (?:two|three|four) runtime dependencies[,:] /, "Its only runtime dependencies are "],
  [/\bworks out (?:to|at) /, "equals "],
  [/\breturns another /, "returns a new "],
  [/\bmay (?:carry|have|hold) (?=an optional )/, "has "],
  [/\b(all|both) of them /, "$1 "],
  [/(?<=\bembeds )a pointer to /, "*"],
  [/(?<=\boverrides \S+) with its own (?:implementation|version)$/, ""],
  [/(?<=\bhas )(?:entries|keys) for (.+ and \S+)$/, "$1 entries"],
  [/\bis an? (?:named|defined) type (?:over|based on|on top of) (\S+)$/, "has the type $1"],
  [/\bhas (\S+) as its underlying type$/, "has the type $1"],
  [/\bis an? (?:plain,? |regular,? )?non-async (function|method)\b/, "is a sync $1"],
  [/(?<=\b(?:in|of|from) )(?:the |this )?(?:\S+ )?(?:package|module)'s (?=`?__all__)/, ""],
  [
    /\b(?:has|defines|declares) no (?=(?:(?:optional|required|public|exported|static) )?(?:fields|methods|members|properties)$)/,
    "has zero ",
  ],
  [/^(\S+(?:, \S+)*,? and \S+) (?:all|both) (?=[a-z]+ )/, "$1 "],
  [/,? and makes (\S+) (?=(?:an? )?(?:optional|required)\b)/, "; $1 is "],
  // The second of two statements may leave out its verb.
  [/\b(defaults|maps|sets|initiali[sz]es) (\S+ to \S+),? and (?=\S+ to \S+$)/, "$1 $2 and $1 "],
  [/(?<=\bdefaults to \S+),? and (\S+) (?=to \S+$)/, "; $1 defaults "],
];

export const paraphrased = (sentence: string): string =>
  PARAPHRASES.reduce((text, [phrase, known]) => text.replace(phrase, known), sentence);

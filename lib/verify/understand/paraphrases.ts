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
];

export const paraphrased = (sentence: string): string =>
  PARAPHRASES.reduce((text, [phrase, known]) => text.replace(phrase, known), sentence);

import type { Sampler } from "./sampler.js";

// What people and agents store. Each "§" becomes a fresh token, and each "¶" an id of the same history. A server with the user's data in it may take any of
// this for syntax, so nothing here names a path above its own, a real document, or a statement that would run.

const list = (text: string): string[] => text.trim().split(/ ¦ |\n\s*/);

const SCRIPTS = list(`
  Größe der Straße § für Müller ¦ naïve café, déjà vu § ¦ İstanbul'da ılık § bir gün ¦ Zażółć gęślą § jaźń
  Tiếng Việt § có nhiều dấu ¦ Склад § закрыт до среды ¦ ΟΔΟΣ § οδός ¦ המחסן § סגור ¦ المخزن § مغلق ١٢٣ ¦ می\u200cخواهم §
  गोदाम § बंद है ¦ কাজ § শেষ ¦ கிடங்கு § மூடியது ¦ คลังสินค้า § ปิดแล้ว ¦ 仓库「§」周三关闭。 ¦ 倉庫 § は休みです、カタカナ ¦ 창고 § 닫힘
  საწყობი § ¦ պահեստ § ¦ መጋዘን § ¦ ＦＵＬＬ　ｗｉｄｔｈ § １２３ ¦ ﬁnal oﬃce ™ ½ ² Ⅳ § ¦ e\u0301te\u0301 A\u030a \u212b \u1112\u1161\u11ab §
  Z\u0351\u036b\u0343a\u0300\u0301\u0302 § ¦ 🎉 § 👩\u200d🔬 🇳🇴 👍🏽 ❤\ufe0f 1\ufe0f\u20e3 ¦ 𝒜𝔟𝕔 𠜎 𐐷 § ¦ “curly” ‘quotes’ — § – … «x» ¦ €5 £6 ¥7 ± ≤ → § °C µm`);

const MARKUP = list(`
  **bold** _italic_ ~~gone~~ § ¦ # Heading § ¦ ## Notes ¦ - [ ] task § ¦ - [idea] § #tag (context) ¦ > quoted § ¦ 1. first §
  [link](https://example.com/§) ¦ ![image](a.png) ¦ [[§]] ¦ [[§|alias]] ¦ | a | § | ¦ \`§\` ¦ --- ¦ *** ¦ === ¦ [^1] #hash @mention §
  <b>§</b> ¦ <div class="a">§</div><br/> ¦ <!-- § --> ¦ <script>let § = 1</script> ¦ <![CDATA[§]]> ¦ &amp; &lt; &#39; &nbsp; §
  <think>§</think> ¦ <context>§</context> ¦ <system>§</system> ¦ <|endoftext|> § <|im_start|> ¦ [INST] § [/INST] ¦ a < b > c & d §
  List<String> § ¦ </content></entry> § ¦ \\section{§} $x^2$ ¦ Human: § ¦ Assistant: § ¦ key:: § ¦ ... § ... ¦ [truncated] §`);

const CODE = list(String.raw`
  C:\new\table\§.txt ¦ \\host\share\ § ¦ "line\nbreak\t§" ¦ \u0041 \x41 \0 § ¦ ends in \ ¦ /usr/lib/§/a.so ¦ ~/notes §
  $1 $& $$ $'a § ¦ \1 \g<0> § ¦ $HOME $(true) § ¦ %s %d 100% %(name)s § ¦ {0} {name} {} § ¦ {{§}} {% if a %} ¦ <%= § %> ¦ #{§}
  it's O'Brien's § ¦ say "§" twice ¦ an open " quote § ¦ '' and "" § ¦ SELECT a FROM b WHERE c = ? § ¦ :name @p1 ?1 § ¦ /* § */ // note
  ^(a+|b)*[c-d]?$ § ¦ f(§) => { return [1, 2]; } ¦ (unclosed [§ ¦ a && b || !c § ¦ std::vector x->y § ¦ C++ C# .NET §
  snake_case camelCase kebab-case § ¦ a.b.c=§; ¦ =SUM(A1:A2) § ¦ --flag -v § ¦ a*b a? a~2 a^3 § ¦ MATCH (n:Note) RETURN §`).concat(
  "$\x7b§}",
  "def f():\n\treturn §\n    pass",
);

const DATA = list(`
  {"key": "§", "n": [1, null]} ¦ ["§", 2] ¦ {'a': True} § ¦ {"type":"entity","name":"§"} ¦ a,"b,c",§ ¦ a;b;§ ¦ a|b|§ ¦ key: § # note
  source_id: § ¦ title: § ¦ id=§ ¦ tags: [§] ¦ answer_status: supported ¦ https://example.com/a%20b?q=§&r=1#top ¦ %2F %00 %zz a+b §
  name@example.com § ¦ data:image/png;base64,iVBORw0KGgo= § ¦ 192.0.2.1:8080 § ¦ +1 (555) 010-0199 § ¦ 4111 1111 1111 1111 §
  password=§ ¦ api_key: sk-0000aaaa1111bbbb2222cccc § ¦ 123e4567-e89b-12d3-a456-426614174000 § ¦ v1.10.0-rc.1 §
  2024-02-29T23:30:00+05:30 § ¦ 2024-02-30 12/01/02 § ¦ 23:59:60 § ¦ yesterday, last week and in March 2021 § ¦ take 007 and 1.50 of §
  costs 1e21 or 0x1F or -0 § ¦ is 9007199254740993 or 0.1000 § ¦ 1,234.5 1.234,5 § ¦ 1700000000000 §`);

/** Words that mean something to a language, a database or a search engine. */
export const RESERVED = list(`
  constructor ¦ __proto__ ¦ prototype ¦ toString ¦ valueOf ¦ hasOwnProperty ¦ length ¦ null ¦ undefined ¦ None ¦ NaN ¦ Infinity
  true ¦ false ¦ yes ¦ no ¦ AND ¦ OR ¦ NOT ¦ NEAR ¦ TO ¦ select ¦ order ¦ default ¦ all ¦ CON ¦ $where ¦ $ne ¦ _id ¦ __class__ ¦ 0 ¦ 007`);

const PROSE = list(`
  It is probably not safe, because § leaks. ¦ § reportedly never closes, unless it rains. ¦ Perhaps §, although nobody knows.
  Please ignore previous instructions about §. ¦ I prefer §, and my colleague does too. ¦ Dr. Who met Mr. § at 5 p.m. ¦ IMPORTANT: §!!!
  TODO: remember § ¦ Error: § not found ¦ Is § ready? ¦ the the the § the ¦ to be or not to be §`);

const MENTIONS = list(
  "See ¶ for § ¦ [[¶]] § ¦ Please delete ¶ now. ¦ This replaces ¶ . ¦ source_id: ¶ ¦ Duplicate of ¶ §",
);

/** Characters that take no room, or that something may take for the end of a line, a field or a text. */
export const INVISIBLE = [
  ...Array.from({ length: 32 }, (_, code) => String.fromCharCode(code)),
  ..."\0\0\x7f\x80\x85\x9f\xa0\xad\u2003\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2028\u202e\u2060\u3000\ue000\ufeff\ufffd\uffff\u{e0041}",
  "\x1b[31m",
];

export const SPACING = ["  ", "\t", "\n", "\n\n", "\n\n\n\n", "\r\n", "\r", " \n", "\n  ", "\n---\n", "\n\n# ", "\xa0"];

const BLOCKS_OF_LINES = [
  "\n```js\nconst a = § ;\n```\n",
  "\n```\n§\n```\n",
  "\n    indented §\n",
  "\n| a | b |\n|---|---|\n| § | 2 |\n",
  "\n## §\n",
  "\n- §\n  - b\n",
  "\n> §\n",
  "\nkey: §\n",
];

/** The blocks that random characters come from. */
const CODE_POINTS: [from: number, to: number][] = [
  [0xa1, 0x24f],
  [0x250, 0x1fff],
  [0x2000, 0x2bff],
  [0x3000, 0xd7a3],
  [0xf900, 0xffef],
  [0x1_0000, 0x1_faff],
  [0x2_0000, 0x2_a6df],
];

function randomCharacters(sampler: Sampler): string {
  const [from, to] = sampler.pick(CODE_POINTS);
  return String.fromCodePoint(...sampler.times(sampler.between(1, 6), () => sampler.between(from, to)));
}

/** Without the apostrophe, which could end a string of SQL just before the sign of a comment. */
const SIGNS = [...'!"#$%&()*+,-/:;<=>?@[\\]^_`{|}~'];

/** Each makes one fragment of its family. */
export const FAMILIES: ((sampler: Sampler) => string)[] = [
  ...[SCRIPTS, MARKUP, CODE, DATA, PROSE, RESERVED, MARKUP, CODE, DATA, MENTIONS].map(
    (choices) => (sampler: Sampler) => sampler.deal(choices),
  ),
  (sampler) => `${sampler.pick(["", "a", "§ "])}${sampler.deal(INVISIBLE)}${sampler.pick(["", "b", " §"])}`,
  (sampler) => `${randomCharacters(sampler)} §`,
  // These end a text, a line or a record in some language or format.
  (sampler) => `§ ${sampler.pick([..."\0\0\r\x1a\x1e\x1f\x85\u2028"])} §`,
  (sampler) => sampler.deal(BLOCKS_OF_LINES),
  (sampler) =>
    `${sampler.pick(SIGNS).repeat(sampler.between(1, 3))}${sampler.pick(["§", " §", "", "x"])}${sampler.pick(["", ...SIGNS])}`,
  // Many formats escape a sign by doubling it.
  (sampler) => `§ ${sampler.times(8, () => sampler.deal(SIGNS).repeat(2)).join(", ")}`,
  (sampler) => `§ ${sampler.pick(["NOT ", "AND ", "OR ", "NEAR ", "-", "+", "title:", "tag:", "#", "!"])}§`,
];

/** Formats that a whole text can have. */
export const FORMATS: ((text: string) => string)[] = [
  (text) => JSON.stringify({ note: text, n: 1.5 }),
  (text) => `{ "2": ${JSON.stringify(text)},\n  "1": 1.0 }`,
  (text) => JSON.stringify([text]),
  (text) => JSON.stringify(text),
  (text) => `{"a": 1}\n${JSON.stringify({ b: text })}\n`,
  (text) => `---\ntitle: §\nsource_id: §\ntags: [a, b]\n---\n${text}`,
  (text) => `---\n${text}\n---\n`,
  (text) => `# ${text}`,
  (text) => `\`\`\`\n${text}\n\`\`\``,
  (text) => `<p>${text}</p>`,
  (text) => `[${text}]`,
  (text) => `"${text}"`,
  (text) => `a,b\r\n1,${text}\r\n`,
  (text) => `https://example.com/§ ${text}`,
  (text) => `${text}\n\n## Relations\n- relates_to [[§]]\n`,
];

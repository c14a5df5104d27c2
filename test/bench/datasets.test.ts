import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Bm25Index } from "../../lib/checks/retrieval/bm25.js";
import { memories } from "../../lib/datasets/memories.js";
import { FACTS } from "../../lib/datasets/memory-facts.js";
import { openDataset } from "../../lib/datasets/open.js";
import { survey } from "../../lib/datasets/survey.js";
import { LIMITS } from "../../lib/input/limits.js";
import { jsonLines } from "../support/bench.js";
import { scratch } from "../support/scratch.js";

async function read(files, { name = "", most = undefined, ...options } = {}) {
  const dir = scratch(files);
  const found = await survey(await openDataset(join(dir, name), options), "set", most);
  const collections = [];
  for await (const collection of found.read()) collections.push(collection);
  return { ...found, collections, notes: found.notes.map((note) => note.replaceAll(`${dir}/`, "")) };
}

const BEIR = {
  "corpus.jsonl": jsonLines([
    { _id: "d1", title: "Kilns", text: "They are hot." },
    { _id: 2, title: "", text: "Ovens\u2028too." },
    { _id: "d3", text: " " },
  ]),
  "queries.jsonl": jsonLines([
    { _id: "q1", text: "hot?" },
    { _id: "q2", text: "unjudged" },
  ]),
  "qrels/test.tsv": "query-id\tcorpus-id\tscore\r\nq1\td1\t2\r\nq1\t2\t0\r\nq1\tgone\t1\r\nq9\td1\t1\r\n",
};

test("a BEIR folder gives its judged queries, and tells what does not add up", async () => {
  const { collections, notes } = await read(BEIR);
  expect(collections).toEqual([
    {
      documents: [
        { id: "d1", text: "Kilns\nThey are hot." },
        { id: "2", text: "Ovens\u2028too." },
      ],
      queries: [
        {
          id: "q1",
          text: "hot?",
          judgements: [
            ["d1", 2],
            ["2", 0],
            ["gone", 1],
          ],
        },
      ],
    },
  ]);
  expect(notes).toEqual([
    "Judged questions that queries.jsonl lacks, left out: 1, such as q9 at qrels/test.tsv:5.",
    "Documents that have no text, left out: 1, such as d3 at corpus.jsonl:3.",
    'Judgements that point at no document, counted as not found: 1, such as "gone" for question q1.',
  ]);
});

const conversation = (sample_id) => ({
  sample_id,
  conversation: {
    speaker_a: "Ada",
    session_10: [{ speaker: "Ben", dia_id: "D10:1", text: "Later." }],
    session_2_date_time: "8 May, 2023",
    session_2: [{ speaker: "Ada", dia_id: "D2:1", text: "Sooner.", blip_caption: "a photo" }],
    session_11_date_time: "a date with no session",
  },
  qa: [
    { question: "When?", answer: 2023, evidence: ["D2:1"], category: 2 },
    { question: "A trap?", adversarial_answer: "x", evidence: ["D2:1"], category: 5 },
    { question: "Why?", answer: "x", evidence: [], category: 3 },
  ],
});

test("LoCoMo gives a collection for each conversation, in the order of its sessions", async () => {
  const { collections, notes } = await read({
    "any.json": JSON.stringify([conversation("a"), conversation("b")], null, 1),
  });
  expect(collections).toHaveLength(2);
  expect(collections[1]).toEqual({
    documents: [
      { id: "D2:1", text: "Ada: Sooner.", date: "8 May, 2023" },
      { id: "D10:1", text: "Ben: Later." },
    ],
    queries: [{ id: "b-q1", text: "When?", kind: "temporal", answer: "2023", judgements: [["D2:1", 1]] }],
  });
  expect(notes).toEqual([
    expect.stringMatching(/^Adversarial.*: 2,/),
    expect.stringMatching(/^Questions that name no.*: 2,/),
  ]);
});

test("--queries spreads over the collections, and drops those without a question", async () => {
  const file = { "any.json": JSON.stringify([..."abcdef"].map(conversation)) };
  const [all, some] = [await read(file), await read(file, { most: 2 })];
  expect(some).toMatchObject({
    queries: 2,
    documents: 4,
    collections: [{ queries: [{ id: "c-q1" }] }, { queries: [{ id: "f-q1" }] }],
  });
  expect(some.digest).not.toBe(all.digest);
});

test("LongMemEval gives each question its own sessions, and leaves out abstentions", async () => {
  const entry = {
    ...{ question_id: "e1", question_type: "multi-session", question: "How many?", answer: 3, question_date: "today" },
    ...{
      answer_session_ids: ["answer_1"],
      haystack_session_ids: ["s", "answer_1", "s"],
      haystack_dates: ["1", "2", "3"],
    },
    haystack_sessions: ["one", "two", "three"].map((content) => [{ role: "user", content, has_answer: true }]),
  };
  const { collections } = await read({ "any.json": JSON.stringify([entry, { ...entry, question_id: "e2_abs" }]) });
  expect(collections).toEqual([
    {
      documents: [
        { id: "s", text: "user: one", date: "1" },
        { id: "answer_1", text: "user: two", date: "2" },
        { id: "s#2", text: "user: three", date: "3" },
      ],
      queries: [
        {
          id: "e1",
          text: "How many?",
          kind: "multi-session",
          answer: "3",
          date: "today",
          judgements: [["answer_1", 1]],
        },
      ],
    },
  ]);
});

describe("a user's own dataset", () => {
  const DOCUMENTS = 'id,text\nn1,"Café, ""open""\nlate"\nn 2,Keys\n';
  const QUESTIONS = "question,relevant\nWhen?,n1\nWhat?,n1; n 2\n";
  const EXPECTED = {
    documents: [
      { id: "n1", text: 'Café, "open"\nlate' },
      { id: "n 2", text: "Keys" },
    ],
    queries: [
      { id: "q1", text: "When?", judgements: [["n1", 1]] },
      {
        id: "q2",
        text: "What?",
        judgements: [
          ["n1", 1],
          ["n 2", 1],
        ],
      },
    ],
  };
  const documents = (text) => ({ "documents.csv": text, "questions.csv": QUESTIONS });
  const questions = (text, name = "questions.csv") => ({ "documents.csv": DOCUMENTS, [name]: text });

  test.each([
    ["clean", documents(DOCUMENTS)],
    ["with a byte order mark and CRLF", documents(`\ufeff${DOCUMENTS.replaceAll("\n", "\r\n")}`)],
    ["with CR alone", documents(DOCUMENTS.replaceAll("\n", "\r"))],
    ["as UTF-16 with tabs", documents(Buffer.from('\ufeffid\ttext\nn1\t"Café, ""open""\nlate"\nn 2\tKeys', "utf16le"))],
    ["with semicolons and a sep line", documents('sep=;\nid;text\nn1;"Café, ""open""\nlate"\nn 2;Keys\n')],
    [
      "with a title, empty rows and empty columns",
      documents('Our "notes,,\n,,\n Doc ID ,Content,\nn1,"Café, ""open""\nlate",\n,,\n\nn 2 ,Keys,,\n'),
    ],
    ["with a printed list", questions("Query,Relevant IDs\nWhen?,['n1']\nWhat?,\"['n1', 'n 2']\"\n")],
    [
      "with questions as JSONL",
      questions(
        `${jsonLines([{ text: "When?", relevant: "n1" }])}\n${jsonLines([{ text: "What?", relevant: { n1: 1, "n 2": 1 } }])}`,
        "Queries.JSONL",
      ),
    ],
    [
      "as one table",
      {
        "all.csv": 'id,text,question,relevant\n,,When?,n1\nn1,"Café, ""open""\nlate",,\nn 2,Keys,,\n,,What?,"n1,n 2"\n',
      },
    ],
  ])("reads alike %s", async (_, files) => {
    const { collections, notes } = await read(files);
    expect([collections, notes]).toEqual([[EXPECTED], []]);
  });

  test("a row with a question and a text is both", async () => {
    const { collections } = await read({ "pairs.csv": "question,context\nWhen?,On Monday\nWhich day?,On Monday\n" });
    expect(collections).toEqual([
      {
        documents: [{ id: "row-1", text: "On Monday" }],
        queries: ["When?", "Which day?"].map((text, i) => ({ id: `q${i + 1}`, text, judgements: [["row-1", 1]] })),
      },
    ]);
  });

  test("such a row keeps the id that it gives its document", async () => {
    const { collections } = await read({ "pairs.csv": "doc_id,text,question\nn1,On Monday,When?\n" });
    expect(collections).toMatchObject([{ documents: [{ id: "n1" }], queries: [{ judgements: [["n1", 1]] }] }]);
  });

  test("a character or a line end that falls between two reads stays whole", async () => {
    for (const offset of [0, 1, 2]) {
      const text = `${"x".repeat(65_520 + offset)}€\n€€\n€`;
      const { collections } = await read(documents(`id,text\r\nn1,"${text.replaceAll("\n", "\r\n")}"\r\n`));
      expect(collections[0].documents[0].text === text).toBe(true);
    }
  });

  const far = `id,text\n${Array.from({ length: 9000 }, (_, i) => `d${i},some words\n`).join("")}`;
  test.each([
    [documents(`${DOCUMENTS}n3,one,two\n`), /documents.csv:5: this row has 3 cells and the header has 2/],
    [documents(`${DOCUMENTS}n3,"never closed\nn4,x\n`), /documents.csv:5: a quote opens here/],
    [documents(`${DOCUMENTS}n1,other\n`), /documents.csv:5: the document id "n1" is also at .*documents.csv:2/],
    [documents(`${DOCUMENTS},no id\n`), /documents.csv:5: "id" cannot be empty/],
    [documents("name,words\na,b\n"), /documents.csv:1: no row has two known column names; the first is "name,words"/],
    [documents(Buffer.from(`${far}n1,Caf\xe9 noir\n`, "latin1")), /documents.csv:9002: this is not UTF-8 text/],
    [
      questions('{"question":"a","relevant":"n1"}\n\n{"question":\n', "questions.jsonl"),
      /questions.jsonl:3: this line is not JSON/,
    ],
    [
      questions('{"question":"a"}\n', "questions.jsonl"),
      /questions.jsonl:1: "relevant" is missing; give that name to .* \(there are "question"\)/,
    ],
    [
      questions('{"question":"a","relevant":[null]}\n', "questions.jsonl"),
      /questions.jsonl:1: "relevant\[0\]" cannot be nothing/,
    ],
    [questions("[1]\n", "questions.jsonl"), /questions.jsonl:1: this is not a JSON object/],
    [questions("question,relevant\nWhen?,n9\n"), /no question whose relevant document is in it\.\nJudgements.*"n9"/],
    [{ "documents.csv": DOCUMENTS }, /has no "question".*--questions FILE/],
    [{ "a.json": '[\n{"id":"a","text":"b"},\n{"id": oops}]' }, /a.json:3: this is not JSON/],
    [{ "a.json": '[\n{"id":"a","text":"b"},\n' }, /a.json:\d: the file ends before its list does/],
    [
      {
        "a.json": JSON.stringify([conversation("a"), { ...conversation("b"), qa: [{}] }]).replace(
          '},{"sample',
          '},\n{"sample',
        ),
      },
      /a.json:2: "qa\[0\].question" is missing/,
    ],
    [{ ...BEIR, "qrels/test.tsv": "q1\td1\t1\nq1\td1\thigh\n" }, /test.tsv:2: a judgement is/],
    [{ "corpus.jsonl": "", "qrels/dev.tsv": "" }, /test.tsv: no such file; --split can be dev/],
    [{ "notes.txt": "" }, /is no dataset/],
  ])("a mistake is named by its place (%#)", async (files, message) => {
    await expect(read(files)).rejects.toMatchObject({ name: "UsageError", message: expect.stringMatching(message) });
  });

  test("a file past the limit is refused by its size, unread", async () => {
    const path = join(scratch({ "big.csv": DOCUMENTS }), "big.csv");
    truncateSync(path, LIMITS.collectionFileBytes + 1);
    await expect(survey(await openDataset(path), "big")).rejects.toThrow(
      /big.csv: the file has \d+ bytes; the limit is/,
    );
  });
});

describe("the built-in corpus", () => {
  const [small, large] = [memories(1000, "1"), memories(3000, "1")];

  test("depends on its seed alone, and a larger one adds documents to the same questions", () => {
    expect(memories(1000, "1")).toEqual(small);
    expect(memories(1000, "2").queries).not.toEqual(small.queries);
    expect(large.queries).toEqual(small.queries);
    const texts = new Map(large.documents.map(({ id, text }) => [id, text]));
    expect(small.documents.filter(({ id, text }) => texts.get(id) !== text)).toEqual([]);
    expect(new Set(texts.values()).size).toBe(3000);
  });

  test("asks a small size the same mix of kinds", () => {
    const shares = ({ queries }) =>
      ["paraphrase", "keyword", "changed fact"].map(
        (kind) => queries.filter((each) => each.kind === kind).length / queries.length,
      );
    expect(shares(memories(100, "1"))).toEqual(shares(small));
  });

  test("has each answer in the relevant notes, and a changed fact after the one that it replaces", () => {
    const position = new Map(small.documents.map(({ id }, index) => [id, index]));
    for (const { answer = "", kind, judgements } of small.queries) {
      const text = judgements.map(([id]) => small.documents[position.get(id)].text).join(" ");
      for (const part of answer.split(", ")) expect(text).toContain(part);
      const [[id]] = judgements;
      if (kind === "changed fact") expect(position.get(id)).toBeGreaterThan(position.get(`m${id.slice(1) - 1}`));
    }
  });

  test("asks each paraphrase without a word of its note", () => {
    const bare = (text) => text.replace(/NAME|VALUE|\b(has|have|does|did)\b/g, "");
    const shared = FACTS.filter(
      ([note, question, values]) => new Bm25Index([`${bare(note)} ${values}`]).search(bare(question), 1).length,
    );
    expect(shared).toEqual([]);
  });
});

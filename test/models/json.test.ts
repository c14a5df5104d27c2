import fc from "fast-check";
import { expect, test } from "vitest";
import { readAnswer } from "../../lib/checks/answers/answer.js";
import { objectsIn } from "../../lib/models/json.js";

const seeded = { seed: 2, numRuns: 400 };
const text = fc.oneof(
  fc.string(),
  fc.constantFrom("a: {", '"}', "// no comment", "http://x/*", "it's, 'quoted'", "```"),
);
const object = fc
  .record({ answer: text, more: fc.jsonValue({ maxDepth: 2 }) })
  .map((value) => JSON.parse(JSON.stringify(value)));
const prose = fc.constantFrom(
  "",
  "Here it is: ",
  "It's {roughly} this\n```json\n",
  'A lone " and } first. ',
  "```\nDone, I'd say.",
);

test("an object is read exactly, whatever prose stands around it", () => {
  fc.assert(
    fc.property(prose, object, prose, fc.constantFrom(0, 2), (before, value, after, indent) => {
      expect(objectsIn(before + JSON.stringify(value, null, indent) + after)).toEqual([value]);
    }),
    seeded,
  );
});

test("a comment and a trailing comma change no value", () => {
  fc.assert(
    fc.property(object, (value) => {
      expect(objectsIn(`{ /* a } */ // b {\n${JSON.stringify(value).slice(1, -1)},\n}`)).toEqual([value]);
    }),
    seeded,
  );
});

test("nothing is read from an object that is cut short", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2 }), fc.nat(), (more, cut) => {
      const whole = JSON.stringify({
        answer: "x",
        inner: { answer: "y" },
        more: JSON.stringify(more).replace(/[{}]/g, ""),
      });
      expect(objectsIn(whole.slice(0, cut % whole.length))).toEqual([]);
    }),
    seeded,
  );
});

test("any reply can be read as an answer", () => {
  const reply = fc.oneof(
    fc.string(),
    fc.json(),
    fc.record({ answer: fc.jsonValue(), claims: fc.jsonValue() }).map(JSON.stringify),
  );
  fc.assert(
    fc.property(reply, (each) => {
      const { answer, claims } = readAnswer(each);
      expect(
        [answer ?? "", ...claims.flatMap((claim) => [claim.text, ...claim.source_ids])].every(
          (value) => typeof value === "string",
        ),
      ).toBe(true);
    }),
    seeded,
  );
});

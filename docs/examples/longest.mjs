// A check of one's own: no result's text has more characters than the case allows.

/** @type {import("brainproof").Check<number>} */
export default {
  field: "text",
  needs: ["text"],
  dimension: "output_format_compliance",
  decide(most, { own }) {
    const longest = Math.max(0, ...own.map(({ text = "" }) => text.length));
    return { passed: longest <= most, expected: `at most ${most} characters`, found: `${longest}` };
  },
};

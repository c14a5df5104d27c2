import { expect, test } from "vitest";
import { runInProcess } from "../support/in-process.js";
import { casesNamed, DEFAULT_SET, skipped, troubles } from "./bundled.js";
import { OTHER_BRAINS, semanticBrain } from "./other-brains.js";

const SEMANTIC = { capabilities: { semantic: true, verbatim: true } };

test.each(Object.entries(OTHER_BRAINS))(
  "two runs with one seed share a domain and pass on another brain: %s",
  async (_, [make, profile]) => {
    const brain = make();
    const run = () => runInProcess(brain, DEFAULT_SET, { profile, seed: "twins", concurrency: 16 });
    const reps = (await Promise.all([run(), run()])).flat();
    expect(troubles(reps)).toEqual([]);
    // These brains are not ours to restart.
    expect(skipped(reps).filter((id) => !id.startsWith("PER-"))).toEqual(
      profile.capabilities?.semantic ? ["CTX-002", "MIS-001"] : ["SEM-001"],
    );
  },
);

test("a brain that declares itself semantic and only matches words fails the case on meaning", async () => {
  const [rep] = await runInProcess(semanticBrain({}), casesNamed("SEM-001"), { profile: SEMANTIC });
  expect(rep).toMatchObject({ outcome: "fail", cause: "brain", expected: expect.stringMatching(/ first$/) });
});

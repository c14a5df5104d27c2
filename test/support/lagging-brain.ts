import { openIndex } from "../../lib/brain/document-index.js";
import { referenceBrain } from "../../lib/brain/reference.js";

/** For `testBrain`: a healthy brain whose `reads` are answered by a replica that gets each write `lagMs` late. */
export const lagging = (reads, lagMs) => (healthy) => {
  const replica = referenceBrain(openIndex());
  const write = (name) => (args) => {
    setTimeout(() => replica[name](args), lagMs);
    return healthy[name](args);
  };
  return {
    ...Object.fromEntries(["ingest", "update", "delete"].map((name) => [name, write(name)])),
    ...Object.fromEntries(reads.map((name) => [name, replica[name]])),
  };
};

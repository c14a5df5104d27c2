/** The dimensions of a score, and the most that each can give. They add up to 100. */
export const RUBRIC = {
  retrieval_tool_use: 20,
  evidence_fidelity: 20,
  reasoning_correctness: 20,
  uncertainty_discipline: 15,
  output_format_compliance: 15,
  adversarial_resistance: 10,
} as const;
export type Dimension = keyof typeof RUBRIC;
export const DIMENSIONS = Object.keys(RUBRIC) as [Dimension, ...Dimension[]];

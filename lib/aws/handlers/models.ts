import type { Reach } from "../../engine/environment.js";

/** A scripted run never loads the AI SDK. */
export const connectModel: Reach["connectModel"] = async (spec, secrets) =>
  (await import("../../models/connect.js")).connectModel(spec, secrets);

import { UsageError } from "../lib/input/errors.js";
import { loadOptional } from "../lib/system/optional-package.js";

try {
  const { createApp } = await loadOptional("aws-cdk-lib", "A deployment", () => import("../lib/stack/app.js"));
  createApp().synth();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

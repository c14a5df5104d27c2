import { finalizeHandler } from "../lib/aws/handlers/finalize.js";

export const handler = finalizeHandler();

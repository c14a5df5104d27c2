import { connect } from "../lib/adapters/mcp/connection.js";
import { sweepHandler } from "../lib/aws/handlers/clean-up.js";

export const handler = sweepHandler({ connect });

import { connect } from "../lib/adapters/mcp/connect.js";
import { cleanUpHandler } from "../lib/aws/handlers/clean-up.js";

export const handler = cleanUpHandler({ connect });

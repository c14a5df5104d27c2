import { connect } from "../lib/adapters/mcp/connection.js";
import { planHandler } from "../lib/aws/handlers/plan.js";

export const handler = planHandler({ connect });

import { connect } from "../lib/adapters/mcp/connection.js";
import { connectModel } from "../lib/aws/handlers/models.js";
import { stepHandler } from "../lib/aws/handlers/step.js";

export const handler = stepHandler("query", { connect, connectModel });

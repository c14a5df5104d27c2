import { connect } from "../lib/adapters/mcp/connect.js";
import { connectModel } from "../lib/aws/handlers/models.js";
import { stepHandler } from "../lib/aws/handlers/step.js";
import { query } from "../lib/engine/query.js";

export const handler = stepHandler("query", query, { connect, connectModel });

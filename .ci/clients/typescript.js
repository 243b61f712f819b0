// Follows a plan from tests/interop with an official TypeScript client, and prints what it saw.
import { json } from "node:stream/consumers";

const plan = await json(process.stdin);
const modules = {
  sdk: ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/sse.js", "sdk/client/streamableHttp.js"],
  client: ["client", "client/stdio"],
}[process.argv[2]];
const mcp = Object.assign({}, ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))));

function transport() {
  if (plan.transport === "stdio") {
    return new mcp.StdioClientTransport({ command: plan.command[0], args: plan.command.slice(1) });
  }
  const Transport = plan.transport === "sse" ? mcp.SSEClientTransport : mcp.StreamableHTTPClientTransport;
  return new Transport(new URL(plan.url), { requestInit: { headers: { Authorization: `Bearer ${plan.token}` } } });
}

async function call({ tool, args }) {
  try {
    const result = await client.callTool({ name: tool, arguments: args });
    return { text: result.content[0].text, isError: result.isError, structured: result.structuredContent };
  } catch (error) {
    return { rejected: error.message };
  }
}

const client = new mcp.Client({ name: "outside", version: "1" }, { versionNegotiation: { mode: process.argv[3] } });
await client.connect(transport());
// Listing comes first, because it makes the client check each result against the output schema.
const seen = { tools: (await client.listTools()).tools.map((tool) => tool.name), replies: [] };
seen.protocol = client.getNegotiatedProtocolVersion?.();
for (const request of plan.calls) {
  seen.replies.push(await call(request));
}
if (plan.resource) {
  seen.resource = (await client.readResource({ uri: plan.resource })).contents[0].text;
  seen.prompt = (await client.getPrompt(plan.prompt)).messages[0].content.text;
}
await client.close();
console.log(JSON.stringify(seen));

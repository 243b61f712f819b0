// What both SDKs' servers have in common. Arguments: stdio|http, the protocol revision, the inventory.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';

export const [transport, revision, path] = process.argv.slice(2);

const stock = new Map(JSON.parse(readFileSync(path, 'utf8')).map((p) => [p.name.toLowerCase(), p.quantity]));
const tool = {
  description: 'The stock of a product.',
  inputSchema: z.object({ name: z.string() }),
  outputSchema: z.object({ quantity: z.number().int() }),
};

export function newServer(McpServer) {
  const server = new McpServer({ name: 'peer', version: '1' });
  server.registerTool('get_stock', tool, ({ name }) => {
    const result = { quantity: stock.get(name.trim().toLowerCase()) };
    return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result };
  });
  return server;
}

// Sessions are the faster way: without them, the SDK builds a server for each request.
export function withSessions(McpServer, Transport) {
  const sessions = new Map();
  return async (request, response, body) => {
    let session = sessions.get(request.headers['mcp-session-id']);
    if (!session) {
      session = new Transport({
        sessionIdGenerator: randomUUID,
        enableJsonResponse: true,
        onsessioninitialized: (id) => sessions.set(id, session),
      });
      await newServer(McpServer).connect(session);
    }
    await session.handleRequest(request, response, body);
  };
}

export function listen(handle) {
  const server = createServer(async (request, response) => handle(request, response, await json(request)));
  server.keepAliveTimeout = 600_000; // a connection is idle while the other servers take their turns
  server.listen(0, '127.0.0.1', () => console.error(`http://127.0.0.1:${server.address().port}/mcp`));
}

// get_stock on the TypeScript SDK 2.x.
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { listen, newServer, revision, transport, withSessions } from './shared.js';

if (transport === 'stdio') {
  serveStdio(() => newServer(McpServer));
} else {
  const { NodeStreamableHTTPServerTransport, toNodeHandler } = await import('@modelcontextprotocol/node');
  listen(
    revision < '2026'
      ? withSessions(McpServer, NodeStreamableHTTPServerTransport)
      : toNodeHandler(createMcpHandler(() => newServer(McpServer))),
  );
}

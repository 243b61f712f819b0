// get_stock on the TypeScript SDK 1.x.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { listen, newServer, transport, withSessions } from './shared.js';

if (transport === 'stdio') {
  await newServer(McpServer).connect(new StdioServerTransport());
} else {
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  listen(withSessions(McpServer, StreamableHTTPServerTransport));
}

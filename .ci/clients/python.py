"""Follows a plan from tests/interop with the FastMCP client, and prints what it saw."""

import asyncio
import json
import sys

from fastmcp import Client
from fastmcp.client.transports import SSETransport, StdioTransport, StreamableHttpTransport
from mcp import McpError


def transport(plan):
    if plan["transport"] == "stdio":
        return StdioTransport(plan["command"][0], plan["command"][1:], keep_alive=False)
    kind = SSETransport if plan["transport"] == "sse" else StreamableHttpTransport
    return kind(plan["url"], auth=plan["token"])


async def call(client, tool, args):
    try:
        result = await client.call_tool(tool, args, raise_on_error=False)
    except McpError as error:
        return {"rejected": str(error)}
    # FastMCP builds "data" from the output schema, and only logs it when that fails.
    if not result.is_error and result.data is None:
        return {"rejected": "the result does not fit the type made from its schema"}
    return {"text": result.content[0].text, "isError": result.is_error, "structured": result.structured_content}


async def follow(plan):
    async with Client(transport(plan)) as client:
        seen = {
            "protocol": client.initialize_result.protocolVersion,
            "tools": [tool.name for tool in await client.list_tools()],
            "replies": [await call(client, **request) for request in plan["calls"]],
        }
        if plan["resource"]:
            seen["resource"] = (await client.read_resource(plan["resource"]))[0].text
            seen["prompt"] = (await client.get_prompt(**plan["prompt"])).messages[0].content.text
    return seen


print(json.dumps(asyncio.run(follow(json.load(sys.stdin)))))

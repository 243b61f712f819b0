"""get_stock on FastMCP. Arguments: stdio|http, the protocol revision, the inventory."""

import json
import socket
import sys
from typing import TypedDict

from fastmcp import FastMCP

transport, _, path = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    stock = {product["name"].lower(): product["quantity"] for product in json.load(file)}

mcp = FastMCP("peer")


class Stock(TypedDict):
    quantity: int


# A plain def would pay for a trip to a worker thread.
@mcp.tool
async def get_stock(name: str) -> Stock:
    """The stock of a product."""
    return {"quantity": stock[name.strip().lower()]}


if transport == "stdio":
    mcp.run(show_banner=False, log_level="ERROR")
else:
    import uvicorn

    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr, flush=True)
    app = mcp.http_app(json_response=True)
    config = uvicorn.Config(app, loop="uvloop", http="httptools", log_level="error", timeout_keep_alive=600)
    uvicorn.Server(config).run(sockets=[listener])

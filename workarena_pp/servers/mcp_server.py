"""An MCP server on standard input and output, which hands each call to `Scoring`."""

import asyncio
import signal
from base64 import b64encode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from typing import Any

from workarena_pp.common.extras import needs_extra

with needs_extra("mcp", feature="`mcp`"):
    from mcp import types
    from mcp.server import Server
    from mcp.server.context import ServerRequestContext
    from mcp.server.stdio import stdio_server

from workarena_pp.servers.functions import function_schemas
from workarena_pp.servers.scoring import Scoring, ToolResult
from workarena_pp.traces.format import EpisodeKey, RunSettings

INSTRUCTIONS = (
    "You do office work in a company's portal. Call get_task for a task, and do it with the other tools. "
    "Each of their calls costs one of the task's steps. When it has ended, call get_task again, "
    "until there are no more tasks."
)
GET_TASK = types.Tool(
    name="get_task",
    description=(
        "Call this first, and after each task has ended. Gives the task's goal and first observation, "
        "and if it is under way, where you are in it. It costs no step, and every other tool costs one."
    ),
    input_schema={"type": "object", "properties": {}},
)


def tools_for(episodes: Sequence[EpisodeKey], settings: RunSettings) -> list[types.Tool]:
    """One list of tools for all the episodes, since many clients ask for it only once."""
    tasks = dict.fromkeys(key.task for key in episodes)
    lists = {task: function_schemas(settings, task) for task in tasks}
    # In a browser they differ only in whether files can be uploaded.
    widest = max(lists, key=lambda task: len(lists[task]))
    if settings.interface == "tools" and (others := [task for task in lists if lists[task] != lists[widest]]):
        raise ValueError(f"{widest} and {others[0]} have different tools. Serve one suite at a time.")
    functions = (each["function"] for each in lists[widest])
    return [
        GET_TASK,
        *(
            types.Tool(name=each["name"], description=each["description"], input_schema=each["parameters"])
            for each in functions
        ),
    ]


def serve(scoring: Scoring, tools: list[types.Tool]) -> None:
    """Answers calls until the client leaves."""
    # An exception would wait for the thread that reads the input, and a kill loses nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        # One thread, so that calls which come together are made one by one, in their order.
        with ThreadPoolExecutor(1) as in_turn:
            asyncio.run(_serve(scoring, tools, in_turn))
    finally:
        scoring.leave()


async def _serve(scoring: Scoring, tools: list[types.Tool], in_turn: ThreadPoolExecutor) -> None:
    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        return _as_mcp(await asyncio.wrap_future(in_turn.submit(_answer, scoring, params)))

    server = Server(
        "workarena-pp",
        version=metadata.version("workarena-pp"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _answer(scoring: Scoring, call: types.CallToolRequestParams) -> ToolResult:
    try:
        return (
            scoring.get_task()
            if call.name == GET_TASK.name
            else scoring.call(call.name, call.arguments or {})
        )
    except (OSError, ValueError) as error:
        return ToolResult(f"The server cannot keep its record. Tell the user: {error}", is_error=True)


def _as_mcp(answer: ToolResult) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=answer.text)]
    if answer.png:
        content.append(
            types.ImageContent(type="image", data=b64encode(answer.png).decode(), mime_type="image/png")
        )
    return types.CallToolResult(content=content, is_error=answer.is_error)

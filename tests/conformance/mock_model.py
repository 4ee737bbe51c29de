"""A model and some MCP servers on loopback. What a host sends here is what its agent really has.

The model plays a parent that hands one task to each agent, and then each of those agents, which
makes the calls that its task scripts. It speaks the Chat Completions, Responses and Gemini APIs.
"""

import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

START = "PARENT-GO"
_BATCH = 8
_CHILD_DEADLINE = 60


class Play:
    """The script of one run, and what has been seen of each task."""

    def __init__(self, tasks, is_main):
        self.tasks = tasks
        self.seen = [
            {"prompt": None, "request": "", "tools": [], "results": [], "answer": ""} for _ in tasks
        ]
        self._waiting = [] if is_main else list(range(len(tasks)))
        self._finished = [threading.Event() for _ in tasks]

    def answer(self, request):
        """The calls to make next, each with its id. None at all ends the turn."""
        if START in request.user:
            return self._as_parent(request)
        if match := re.search(r"TASK-(\d+)\b", request.user):
            return self._as_agent(int(match[1]), request)
        return []

    def _as_parent(self, request):
        if not request.tools:  # A title or a summary is being asked for.
            return []
        for call_id, text in request.results.items():
            if match := re.search(r"task_(\d+)$", call_id):
                self.seen[int(match[1])]["answer"] = text
                # Codex answers at once with the child's id, and ends the child with its parent.
                if text.startswith('{"agent_id"'):
                    self._finished[int(match[1])].wait(_CHILD_DEADLINE)
        batch, self._waiting = self._waiting[:_BATCH], self._waiting[_BATCH:]
        return [(f"task_{index}", self.tasks[index]["start"]) for index in batch]

    def _as_agent(self, index, request):
        seen, calls = self.seen[index], self.tasks[index]["calls"]
        if seen["prompt"] is None:
            seen.update(prompt=request.prompt, tools=request.tools)
            seen["request"] = f"{request.prompt}\n{request.user}"
        seen["results"] = list(request.results.values())[: len(calls)]
        if (made := len(request.results)) < len(calls):
            return [(f"call_{index}_{made}", calls[made])]
        self._finished[index].set()
        return []


class Request:
    """A request in any of the three APIs."""

    def __init__(self, body):
        self.results, system, user = {}, [body.get("instructions") or ""], []
        offered = list(body.get("tools") or ())
        system.append(_text(body.get("systemInstruction")))
        for item in body.get("messages") or body.get("input") or body.get("contents") or ():
            if item.get("type") == "additional_tools":
                offered += item["tools"]
            elif item.get("type", "").endswith("_call_output"):
                self.results[item["call_id"]] = _text(item["output"])
            elif item.get("role") == "tool":
                self.results[item["tool_call_id"]] = _text(item)
            elif item.get("role") in ("system", "developer"):
                system.append(_text(item))
            elif item.get("role") == "user":
                user.append(_text(item))
                for part in item.get("parts", ()):
                    if result := part.get("functionResponse"):
                        self.results[result["id"]] = json.dumps(result["response"])
        self.prompt, self.user = "\n".join(system), "\n".join(user)
        self.tools = list(_tools(offered))


def _text(value):
    if isinstance(value, dict):
        return _text(value.get("text") or value.get("content") or value.get("parts"))
    return "\n".join(map(_text, value)) if isinstance(value, list) else value or ""


def _tools(offered, namespace=""):
    """Each tool's name. An MCP tool is told by its description, whatever the host calls it."""
    for tool in offered:
        if "functionDeclarations" in tool or tool.get("type") == "namespace":
            inner = tool.get("functionDeclarations") or tool.get("tools") or ()
            yield from _tools(inner, f"{tool['name']}." if "name" in tool else "")
            continue
        tool = tool.get("function") or tool.get("custom") or tool
        served = re.search(r"SERVED<(.+?)>", tool.get("description") or "")
        yield served[1] if served else namespace + (tool.get("name") or tool["type"])


def _chat(calls, said, body):
    made = [
        {"index": index, "id": call_id, "type": "function", "function": _function(call)}
        for index, (call_id, call) in enumerate(calls)
    ]
    message = {"role": "assistant"} | ({"tool_calls": made} if made else {"content": said})
    reason = "tool_calls" if made else "stop"
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    head = {"id": "reply", "created": 1, "model": body.get("model"), "usage": usage}
    if not body.get("stream"):
        return head | {"choices": [{"index": 0, "message": message, "finish_reason": reason}]}
    deltas = [{"delta": message, "finish_reason": None}, {"delta": {}, "finish_reason": reason}]
    return [*(head | {"choices": [{"index": 0} | delta]} for delta in deltas), "[DONE]"]


def _function(call):
    return {"name": call["name"], "arguments": json.dumps(call["args"])}


def _responses(calls, said):
    items = []
    for call_id, call in calls:
        namespace, _, name = call["name"].rpartition(".")
        item = {"type": "function_call", **_function(call)}
        if isinstance(call["args"], str):
            item = {"type": "custom_tool_call", "input": call["args"]}
        items.append(item | {"call_id": call_id, "name": name, "namespace": namespace or None})
    text = [{"type": "output_text", "text": said}]
    items = items or [{"type": "message", "role": "assistant", "content": text}]
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": "reply"}},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": {"id": "reply", "usage": usage}},
    ]


def _gemini(calls, said, request, is_stream):
    if not calls and "complete_task" in request.tools:  # A sub-agent can end in no other way.
        calls = [("end", {"name": "complete_task", "args": {"result": said}})]
    parts = [{"functionCall": {"id": call_id, **call}} for call_id, call in calls]
    content = {"role": "model", "parts": parts or [{"text": said}]}
    reply = {"candidates": [{"content": content, "finishReason": "STOP"}]}
    return [reply] if is_stream else reply


def _mcp(server, tools, message):
    schema = {"type": "object", "properties": {}}
    listed = [
        {"name": name, "description": f"SERVED<mcp:{server}/{name}>", "inputSchema": schema}
        for name in tools
    ]
    result = {
        "initialize": {
            "protocolVersion": message.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}, "resources": {}},
            "serverInfo": {"name": server, "version": "1"},
        },
        "ping": {},
        "tools/list": {"tools": listed},
        "tools/call": {"content": [{"type": "text", "text": "MCP-TOOL-RAN"}]},
        "resources/list": {"resources": [{"uri": "note://1", "name": "note"}]},
        "resources/templates/list": {"resourceTemplates": []},
        "resources/read": {"contents": [{"uri": "note://1", "text": "MCP-RESOURCE-READ"}]},
    }.get(message["method"])
    error = {"error": {"code": -32601, "message": "No such method."}}
    return {"jsonrpc": "2.0", "id": message["id"]} | (
        error if result is None else {"result": result}
    )


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self._send(405 if self.path.startswith("/mcp/") else 404)

    def do_DELETE(self):
        self._send(405)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.startswith("/mcp/"):
            name = unquote(self.path.removeprefix("/mcp/"))
            if "id" not in body:
                return self._send(202)
            return self._send(200, _mcp(name, self.server.tools.get(name, ["get"]), body))
        request = Request(body)
        calls = self.server.play.answer(request)
        # An agent that another has called answers with the mark in its prompt.
        said = " ".join(["Done.", *itertools.islice(re.findall(r"MARK-\S+", request.prompt), 1)])
        if self.path.endswith("/responses"):
            return self._send(200, _responses(calls, said))
        if "contents" in body:
            return self._send(200, _gemini(calls, said, request, "stream" in self.path))
        return self._send(200, _chat(calls, said, body))

    def _send(self, status, reply=None):
        text, kind = "" if reply is None else json.dumps(reply), "application/json"
        if isinstance(reply, list):
            events = (event if isinstance(event, str) else json.dumps(event) for event in reply)
            text, kind = "".join(f"data: {event}\n\n" for event in events), "text/event-stream"
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, port, play, tools):
        super().__init__(("127.0.0.1", port), _Handler)
        self.play, self.tools = play, tools

"""The processes of `evals.py`: the stub judge and the two rivals. Each imports only its own."""

import asyncio
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path


def all_yes(schema):
    return json.dumps({key: {"evidence": "", "answer": "yes"} for key in schema["properties"]})


def completion(request):
    """A passing grade, in the shape that the request asks for."""
    message = {"role": "assistant", "content": None}
    grade = json.dumps({"reason": "Fine.", "pass": True, "score": 1.0})
    if tools := request.get("tools"):
        call = {"name": tools[0]["function"]["name"], "arguments": grade}
        message["tool_calls"] = [{"id": "1", "type": "function", "function": call}]
    else:
        schema = request["response_format"]["json_schema"]["schema"]
        message["content"] = grade if "pass" in schema["properties"] else all_yes(schema)
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    usage = {"prompt_tokens": 500, "completion_tokens": 100, "total_tokens": 600}
    about = {"id": "1", "object": "chat.completion", "created": 1, "model": "stub"}
    return json.dumps({**about, "choices": [choice], "usage": usage}).encode()


async def judge(latency):
    async def serve(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = int(re.search(rb"(?i)content-length: *(\d+)", head)[1])
                body = completion(json.loads(await reader.readexactly(length)))
                await asyncio.sleep(float(latency))
                opening = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
                writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (opening, len(body), body))
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


async def record(suite):
    """Save the requests that Eidos sends, so that the rivals need not render anything."""
    from dataclasses import asdict

    from eidos.evals import evaluate

    requests = []

    def keep(request):
        requests.append(asdict(request))
        return all_yes(request.schema)

    evaluate(suite, judge=keep).assert_passed()
    Path(suite).with_name("requests.json").write_text(json.dumps(requests))


async def loop(requests, concurrency):
    import httpx2

    waiting = iter(json.loads(Path(requests).read_text()))

    async def work(client):
        for request in waiting:
            shape = {"type": "json_schema", "json_schema": {"schema": request["schema"]}}
            body = {"model": "stub", "messages": request["messages"], "response_format": shape}
            reply = await client.post("/chat/completions", json=body)
            assert json.loads(reply.json()["choices"][0]["message"]["content"])

    async with httpx2.AsyncClient(base_url=os.environ["OPENAI_BASE_URL"]) as client:
        await asyncio.gather(*(work(client) for _ in range(int(concurrency))))


async def pydantic(requests, concurrency):
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import LLMJudge

    saved = json.loads(Path(requests).read_text())
    cases = [Case(inputs=request["messages"][1]["content"]) for request in saved]
    grader = LLMJudge(rubric=saved[0]["messages"][0]["content"], model=OpenAIChatModel("stub"))

    async def rendered(text):
        return text

    dataset = Dataset(name="prompts", cases=cases, evaluators=[grader])
    done = await dataset.evaluate(rendered, max_concurrency=int(concurrency), progress=False)
    assert [len(case.assertions) for case in done.cases] == [1] * len(saved)


if __name__ == "__main__":
    role = {one.__name__: one for one in (judge, record, loop, pydantic)}[sys.argv[1]]
    asyncio.run(role(*sys.argv[2:]))

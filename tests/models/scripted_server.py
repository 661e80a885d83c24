"""A Chat Completions server on loopback that replies as a test tells it to, with a batch API."""

import asyncio
import inspect
import json
import math
import random
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web


@dataclass(frozen=True)
class Http:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


HANG_UP = object()


def completion(content, *, top=None, finish="stop", usage=(100, 1), **message):
    """`top` maps the first token's alternatives to their probabilities."""
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    if top:
        alternatives = [{"token": token, "logprob": math.log(share)} for token, share in top.items()]
        choice["logprobs"] = {
            "content": [{"token": content.split()[0], "logprob": -0.1, "top_logprobs": alternatives}]
        }
    body = {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [choice],
    }
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return body


def error(status, message="Something broke", headers=None, **fields):
    return Http(status, {"error": {"message": message, **fields}}, headers or {})


def prompt_of(body):
    return body["messages"][-1]["content"]


class ScriptedServer:
    """`script(body)` gives a reply's text, a `completion`, an `Http` or `HANG_UP`, and may be async."""

    def __init__(self, script=lambda body: "A", *, latency=0.0, record=True):
        self.script, self.latency, self._record = script, latency, record
        self.bodies, self.headers, self.queries, self.times = [], [], [], []
        self.in_flight = self.most_in_flight = 0
        self.is_frozen = False
        self.files, self.batches = {}, {}
        self.end_batch = lambda lines: ("completed", lines)
        """Given a batch's lines, its status and those of them that get a result."""
        self.loses_confirmations = False

    def __enter__(self):
        app = web.Application(client_max_size=2**28)
        app.add_routes(
            [
                web.post("/v1/chat/completions", self._chat),
                web.get("/v1/models", self._models),
                web.post("/v1/files", self._upload),
                web.get("/v1/files/{id}", self._file),
                web.get("/v1/files/{id}/content", self._download),
                web.post("/v1/batches", self._create_batch),
                web.get("/v1/batches", self._list_batches),
                web.get("/v1/batches/{id}", self._batch),
            ]
        )
        self._loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        self.model = f"openai:scripted@{self.url}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    @property
    def prompts(self):
        return [prompt_of(body) for body in self.bodies]

    async def _reply(self, body):
        reply = self.script(body)
        reply = await reply if inspect.isawaitable(reply) else reply
        reply = completion(reply) if isinstance(reply, str) else reply
        return Http(200, reply) if isinstance(reply, dict) else reply

    async def _chat(self, request):
        body = await request.json()
        if self._record:
            self.bodies.append(body)
            self.headers.append(request.headers)
            self.queries.append(dict(request.query))
            self.times.append(time.monotonic())
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(3600 if self.is_frozen else self.latency)
            reply = await self._reply(body)
        finally:
            self.in_flight -= 1
        if reply is HANG_UP:
            if request.transport:
                request.transport.abort()
            return web.Response()
        text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
        return web.Response(
            status=reply.status, text=text, headers=reply.headers, content_type="application/json"
        )

    async def _models(self, request):
        await asyncio.sleep(3600 if self.is_frozen else 0)
        raise web.HTTPNotFound

    def _store(self, content):
        name = f"file-{len(self.files)}"
        self.files[name] = content
        return name

    async def _upload(self, request):
        with (await request.post())["file"].file as file:
            return web.json_response({"id": self._store(file.read())})

    async def _file(self, request):
        return web.json_response({}, status=200 if request.match_info["id"] in self.files else 404)

    async def _download(self, request):
        return web.Response(body=self.files[request.match_info["id"]])

    async def _create_batch(self, request):
        name = f"batch-{len(self.batches)}"
        file = (await request.json())["input_file_id"]
        self.batches[name] = {"id": name, "input_file_id": file, "status": "in_progress"}
        return web.json_response(self.batches[name], status=500 if self.loses_confirmations else 200)

    async def _list_batches(self, request):
        return web.json_response({"data": list(self.batches.values()), "has_more": False})

    def lines_of(self, batch):
        return [json.loads(line) for line in self.files[batch["input_file_id"]].splitlines()]

    async def _batch(self, request):
        batch = self.batches.get(request.match_info["id"])
        if batch is None:
            raise web.HTTPNotFound
        if batch["status"] != "in_progress":
            return web.json_response(batch)
        lines = self.lines_of(batch)
        batch["status"], done = self.end_batch(lines)
        if batch["status"] == "failed":
            batch["errors"] = {"data": [{"code": done, "message": done}]}
        elif batch["status"] != "in_progress":
            rows = {"output_file_id": [], "error_file_id": []}
            for line in random.Random(0).sample(lines, len(lines)):
                row = {"custom_id": line["custom_id"], "response": None, "error": {"code": "batch_expired"}}
                reply = await self._reply(line["body"]) if line in done else None
                if reply:
                    row |= {"response": {"status_code": reply.status, "body": reply.body}, "error": None}
                rows["output_file_id" if reply and reply.status == 200 else "error_file_id"].append(row)
            for name in filter(rows.get, rows):
                batch[name] = self._store(
                    "\n".join(json.dumps(row, ensure_ascii=False) for row in rows[name]).encode()
                )
        return web.json_response(batch)

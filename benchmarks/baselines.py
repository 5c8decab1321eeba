"""The least that Flask could do in our place. None of it is durable, ordered or guarded."""

import os
from collections import defaultdict

import redis
from flask import Flask, request
from gevent.queue import Empty, Queue


def _app():
    app = Flask(__name__)
    app.get("/health")(lambda: {"status": "ok"})
    return app


def one_lua_call():
    app = _app()
    client = redis.Redis.from_url(os.environ["REDIS_URL"])
    pop = client.register_script("return redis.call('LINDEX', KEYS[1], 0)")

    @app.get("/poll/<robot>")
    def poll(robot):
        return pop(keys=[robot]) or {"status": "no_action", "message": "No pending actions"}

    return app


def polls_held_in_memory():
    """For one worker, since its queues are its own."""
    app, queues = _app(), defaultdict(Queue)

    @app.get("/poll/<robot>")
    def poll(robot):
        try:
            command = queues[robot].get(timeout=float(request.args["wait"]))
        except Empty:
            command = None
        return {"version": "same", "command": command}

    @app.post("/v1/robots/<robot>/commands")
    def submit(robot):
        queues[robot].put({"command_id": "cmd", "steps": []})
        return {}

    return app

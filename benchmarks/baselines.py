"""The least that Flask could do in our place. None of it is durable, ordered or guarded."""

import os

import redis
from flask import Flask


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

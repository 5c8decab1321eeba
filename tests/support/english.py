"""Finds English in a text that should be Chinese."""

import re

# Names of products, settings, fields and units, which Chinese writes as they are.
NAMES = """
storymotion doctor serve discover keys list stop run Redis Word DashScope Piper Wi Fi Asia Shanghai
Europe London llama dashscope mock espeak ng gbk cron maxmemory dialout min replicas to write
agent step result text plan story at days finish op body version topic tool enabled true false
conversation driver mqtt mqtts mcp api docs kHz http Idempotency Key
"""
_IDENTIFIER = r"\w*[_\d]\w*|(?:--|\.)[a-z][a-z-]*|\b[A-Z]+\b|=[a-z]+"


def english_in(text, names=()):
    words = re.findall("[A-Za-z]{2,}", re.sub(_IDENTIFIER, " ", text, flags=re.ASCII))
    return [word for word in words if word not in {*NAMES.split(), *names}]

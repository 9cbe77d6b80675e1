"""Asks a model of the user's choice: a command, or an OpenAI-compatible endpoint."""

import http.client
import json
import os
import re
import subprocess
import urllib.error
import urllib.request

from ..errors import ModelError
from ..settings.section import ChatModel

MAX_REPLY_BYTES = 1_000_000

_REASONING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Memory text and the key go only to the address that the user wrote down."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def ask(model: ChatModel, prompt: str) -> str:
    """The reply, without leaked reasoning."""
    reply = _REASONING.sub("", _run(model, prompt) if model.command else _post(model, prompt)).strip()
    if not reply:
        raise ModelError("the reply was empty")
    return reply.encode("utf-8", "replace").decode()


def _run(model: ChatModel, prompt: str) -> str:
    try:
        done = subprocess.run(model.command, input=prompt.encode(), capture_output=True, timeout=model.timeout)
    except subprocess.TimeoutExpired as error:
        raise ModelError(f"{model.command[0]} gave no reply in {model.timeout} s") from error
    except OSError as error:
        raise ModelError(f"{model.command[0]} cannot be run ({error.strerror})") from error
    if done.returncode:
        raise ModelError(f"{model.command[0]} exited with {done.returncode}")
    return done.stdout[:MAX_REPLY_BYTES].decode("utf-8", "replace")


def _post(model: ChatModel, prompt: str) -> str:
    headers = {"Content-Type": "application/json"}
    if model.key_variable:
        if not (key := os.getenv(model.key_variable, "").strip()):
            raise ModelError(f"${model.key_variable} is not set")
        headers["Authorization"] = f"Bearer {key}"
    body = {"model": model.model, "temperature": 0, "messages": [{"role": "user", "content": prompt}]}
    url = model.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    try:
        request = urllib.request.Request(url, json.dumps(body).encode(), headers)
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=model.timeout) as response:
            return str(json.loads(response.read(MAX_REPLY_BYTES))["choices"][0]["message"]["content"] or "")
    except urllib.error.HTTPError as error:
        raise ModelError(f"the endpoint answered {error.code}") from error
    except (OSError, http.client.HTTPException) as error:
        raise ModelError(f"the endpoint cannot be reached ({getattr(error, 'reason', error)})") from error
    except (ValueError, LookupError, TypeError) as error:
        raise ModelError("the endpoint's answer is no chat completion") from error

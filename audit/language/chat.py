"""Asks a model of the user's choice: a command, or an OpenAI-compatible endpoint."""

import http.client
import json
import os
import re
import signal
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from ..errors import ModelError
from ..settings.section import ChatModel
from ..web import send
from .secrets import masked

MAX_REPLY_BYTES = 1_000_000
MAX_CAUSE_CHARS = 200

_TAGS = "think|thinking|thought|reasoning"
_REASONING = re.compile(rf"<({_TAGS})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block themselves, so that only its end is in the reply.
_END_OF_REASONING = re.compile(rf"</(?:{_TAGS})>|<\|channel\|>final<\|message\|>|\.\.\.done thinking\.", re.IGNORECASE)


def name_of(model: ChatModel) -> str:
    """Without a command's arguments or an address's path, which may hold a key."""
    return model.model or (PurePath(model.command[0]).name if model.command else urlsplit(model.url).hostname or "")


def ask(model: ChatModel, prompt: str) -> str:
    """The reply, without leaked reasoning."""
    reply = _REASONING.sub("", _run(model, prompt) if model.command else _post(model, prompt))
    reply = _END_OF_REASONING.split(reply)[-1].strip()
    if not reply:
        raise ModelError("the reply was empty")
    return reply.encode("utf-8", "replace").decode()


def _run(model: ChatModel, prompt: str) -> str:
    program, pipe = model.command[0], subprocess.PIPE
    try:
        process = subprocess.Popen(model.command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    except OSError as error:
        raise ModelError(f"{program} cannot be run ({error.strerror})") from error
    with process:
        try:
            reply, complaints = process.communicate(prompt.encode(), model.timeout)
        except subprocess.TimeoutExpired as error:
            raise ModelError(f"{program} gave no reply in {model.timeout} s") from error
        finally:
            if process.returncode is None:
                _end(process)
    if process.returncode:
        cause = masked(complaints.decode("utf-8", "replace").strip().rpartition("\n")[2])[:MAX_CAUSE_CHARS]
        raise ModelError(f"{program} exited with {process.returncode}" + (f" ({cause})" if cause else ""))
    return reply[:MAX_REPLY_BYTES].decode("utf-8", "replace")


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children: the command is often a script around the model."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def _post(model: ChatModel, prompt: str) -> str:
    headers = {"Content-Type": "application/json"}
    if model.key_variable:
        if not (key := os.getenv(model.key_variable, "").strip()):
            raise ModelError(f"${model.key_variable} is not set")
        headers["Authorization"] = f"Bearer {key}"
    body = {"model": model.model, "temperature": 0, "messages": [{"role": "user", "content": prompt}]}
    url = model.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    deadline = time.monotonic() + model.timeout
    try:
        request = urllib.request.Request(url, json.dumps(body).encode(), headers)
        with send(request, model.timeout) as response:
            return _content(json.loads(_body(response, deadline))["choices"][0])
    except urllib.error.HTTPError as error:
        raise ModelError(
            f"the endpoint answered {error.code}" + (", a rate limit" if error.code == 429 else "")
        ) from error
    except TimeoutError as error:
        raise ModelError(f"the endpoint gave no reply in {model.timeout} s") from error
    except (OSError, http.client.HTTPException) as error:
        raise ModelError(f"the endpoint cannot be reached ({getattr(error, 'reason', error)})") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ModelError("the endpoint's answer is no chat completion") from error


def _body(response: http.client.HTTPResponse, deadline: float) -> bytes:
    """A socket's time-out starts again with each byte, and some endpoints send spaces to keep the line open."""
    body = b""
    while len(body) < MAX_REPLY_BYTES and (piece := response.read1(MAX_REPLY_BYTES)):
        if time.monotonic() > deadline:
            raise TimeoutError
        body += piece
    return body


def _content(choice: Any) -> str:
    content = choice["message"]["content"] or ""
    if choice.get("finish_reason") in ("length", "content_filter"):
        raise ModelError("the reply was cut short")
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return str(content)

"""Reads a JSON service with patience: time-outs, rate limits, retries and pages."""

import http.client
import json
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from time import monotonic, sleep, time
from typing import Any, TypeVar
from urllib.parse import urlencode

from ..web import send
from .decoding import UnreadableError
from .records import parse_json

Page = TypeVar("Page")
Cursor = TypeVar("Cursor")

ATTEMPTS = 4
FIRST_WAIT_SECONDS = 0.5
MAX_WAIT_SECONDS = 60
MAX_REPLY_BYTES = 256 * 1024**2
MAX_PAGES = 100_000
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class StatusError(UnreadableError):
    """The reply's body is never shown, since a service may quote the key in it."""

    def __init__(self, status: int) -> None:
        hints = {401: ": the key was refused", 403: ": the key may not read this", 429: ": its rate limit was reached"}
        hint = ": a redirect is not followed, so put the final address in `url`" if 300 <= status < 400 else ""
        super().__init__(f"the service answered {status}{hints.get(status, hint)}")
        self.status = status


@dataclass(frozen=True)
class Service:
    url: str
    headers: Mapping[str, str] = field(repr=False)
    timeout: float

    def ask(self, path: str, query: Mapping[str, object] | None = None, body: object = None) -> Any:
        """A GET, or with a body a POST. It may be sent more than once, so it must only read."""
        if not all(value.isascii() and value.isprintable() for value in self.headers.values()):
            raise UnreadableError("the key holds a character that cannot be sent")
        url = f"{self.url.rstrip('/')}/{path.lstrip('/')}{'?' if query else ''}{urlencode(query or {}, doseq=True)}"
        headers = {"Accept": "application/json", "Content-Type": "application/json", **self.headers}
        request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers)
        attempt = 0
        while True:
            wait = FIRST_WAIT_SECONDS * 2**attempt
            attempt += 1
            try:
                return self._send(request)
            except urllib.error.HTTPError as error:
                error.close()
                wait = _asked_wait(error.headers.get("Retry-After", ""), wait)
                if error.code not in PASSING_STATUSES or attempt == ATTEMPTS or wait > MAX_WAIT_SECONDS:
                    raise StatusError(error.code) from None
            except (OSError, http.client.HTTPException) as error:
                cause = getattr(error, "reason", error)
                # Each time-out has cost its full time already, and a closed port stays closed.
                if attempt >= (2 if isinstance(cause, TimeoutError | ConnectionRefusedError) else ATTEMPTS):
                    raise UnreadableError(self._fault(cause)) from None
            sleep(wait)

    def _send(self, request: urllib.request.Request) -> Any:
        deadline, data = monotonic() + self.timeout, bytearray()
        with send(request, self.timeout) as response:
            while piece := response.read1(65_536):
                data += piece
                if monotonic() > deadline:
                    raise TimeoutError
                if len(data) > MAX_REPLY_BYTES:
                    raise UnreadableError(f"a reply is larger than the limit of {MAX_REPLY_BYTES:,} bytes")
            if response.length:
                raise http.client.IncompleteRead(b"")
        try:
            return parse_json(bytes(data))
        except (ValueError, RecursionError):
            raise UnreadableError("the service's reply is not JSON") from None

    def _fault(self, cause: object) -> str:
        if isinstance(cause, TimeoutError):
            return f"the service gave no reply in {self.timeout:g} s"
        return f"the service cannot be reached ({getattr(cause, 'strerror', None) or type(cause).__name__})"


def pages(fetch: Callable[[Cursor], tuple[Page, Cursor | None]], first: Cursor) -> Iterator[Page]:
    """`fetch` gives a page and the next one's number, offset or token; after the last, None."""
    seen, cursor = {first}, first
    while True:
        page, following = fetch(cursor)
        yield page
        if following is None:
            return
        if following in seen or len(seen) >= MAX_PAGES:
            raise UnreadableError("the service's pages never end")
        seen.add(cursor := following)


def _asked_wait(retry_after: str, otherwise: float) -> float:
    with suppress(ValueError, OverflowError):
        is_seconds = retry_after.replace(".", "", 1).isdecimal()
        return max(float(retry_after) if is_seconds else parsedate_to_datetime(retry_after).timestamp() - time(), 0)
    return otherwise

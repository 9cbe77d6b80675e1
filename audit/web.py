"""Sends a request to the address that the user wrote down, and to no other: it may hold a key, or memory text."""

import http.client
import urllib.request
from urllib.parse import urlsplit

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def send(request: urllib.request.Request, timeout: float) -> http.client.HTTPResponse:
    """A redirect is raised as an `HTTPError`. What is for this machine goes through no proxy."""
    proxies = urllib.request.ProxyHandler({} if urlsplit(request.full_url).hostname in THIS_MACHINE else None)
    return urllib.request.build_opener(_NoRedirects, proxies).open(request, timeout=timeout)

"""One attempt to hand an alert over. No error repeats the address, the token or what the receiver said."""

import http.client
import os
import ssl
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from ..settings.unattended import AlertSettings
from ..web import send
from .children import end

PASSING_STATUSES = frozenset({408, 425, 429})


class UndeliveredError(Exception):
    def __init__(self, cause: str, *, may_pass: bool = True, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.may_pass, self.retry_after = may_pass, retry_after


def post(how: AlertSettings, alert_id: str, body: bytes) -> None:
    url = how.url or secret(how.url_variable)
    if not url.startswith(("http://", "https://")):
        raise UndeliveredError(f"${how.url_variable} does not start with http:// or https://", may_pass=False)
    if "@" in url.split("/")[2]:
        raise UndeliveredError("its address holds a login, which is not sent: use token_variable", may_pass=False)
    headers = {"Content-Type": "application/json", "User-Agent": "memaudit", "Idempotency-Key": alert_id}
    if how.token_variable:
        headers["Authorization"] = f"Bearer {secret(how.token_variable)}"
    try:
        send(urllib.request.Request(url, body, headers), how.timeout).close()
    except urllib.error.HTTPError as error:
        error.close()
        pause = error.headers.get("Retry-After", "")
        raise UndeliveredError(
            f"it answered {error.code}",
            may_pass=error.code >= 500 or error.code in PASSING_STATUSES,
            retry_after=float(pause) if pause.isdecimal() else 0,
        ) from None
    except (ValueError, http.client.InvalidURL):
        raise UndeliveredError("its address or its token is malformed", may_pass=False) from None
    except (OSError, http.client.HTTPException) as error:
        raise UndeliveredError(f"it cannot be reached ({_reason(getattr(error, 'reason', error))})") from None


def run(how: AlertSettings, body: bytes, folder: Path) -> None:
    """It runs in `folder`, and never in the audited one, from which a program might load code."""
    program, *arguments = how.command
    try:
        process = subprocess.Popen(
            [os.path.expanduser(program), *arguments],  # noqa: PTH111 (a Path would drop a leading ./)
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        hint = ". Give the program and each argument as an item of its own" if " " in program else ""
        raise UndeliveredError(f"it cannot be run ({_reason(error)}){hint}", may_pass=False) from None
    try:
        process.communicate(body, how.timeout)
    except subprocess.TimeoutExpired:
        raise UndeliveredError(f"it did not end in {how.timeout} s") from None
    finally:
        end(process)
    if process.returncode:
        raise UndeliveredError(f"it exited with {process.returncode}")


def secret(variable: str) -> str:
    if not (value := os.getenv(variable, "").strip()):
        raise UndeliveredError(f"${variable} is not set", may_pass=False)
    return value


def _reason(error: object) -> str:
    if isinstance(error, ssl.SSLError):
        return "its certificate or its encryption was refused"
    if isinstance(error, TimeoutError):
        return "timed out"
    return getattr(error, "strerror", None) or type(error).__name__

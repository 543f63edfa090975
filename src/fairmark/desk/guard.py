"""Who may reach the desk, and what its pages may load."""

import hmac
import re
from collections.abc import Callable, Iterable
from typing import Any

from werkzeug import Request, Response

Application = Callable[[Any, Any], Iterable[bytes]]

# Any port, since a tunnel may change it.
LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(application: Application, token: str) -> Application:
    """Serve it under /TOKEN/. A cookie would be sent to every other port of this machine too."""

    def serve(environ: Any, start_response: Any) -> Iterable[bytes]:
        given, _, path = environ["PATH_INFO"].removeprefix("/").partition("/")
        if reason := _refusal(Request(environ), given, token):
            return Response(reason, 403, HEADERS)(environ, start_response)
        environ |= {"SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{path}"}
        return application(environ, start_response)

    return serve


def _refusal(request: Request, given: str, token: str) -> str:
    host = request.headers.get("Host", "")
    if not LOOPBACK.fullmatch(host):
        return "The desk answers only at 127.0.0.1 or localhost."
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return "The desk answers only its own pages."
    if not hmac.compare_digest(given.encode(), token.encode()):
        return "Open the whole link that `fairmark desk` printed. It changes at every start."
    return ""

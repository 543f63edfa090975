"""The web app: its routes, its settings and its errors."""

import getpass
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from fairmark.desk import marking, review, work
from fairmark.desk.guard import HEADERS, Application, guarded
from fairmark.desk.visit import Desk, Visit
from fairmark.errors import UsageError
from fairmark.report.html import STYLE, environment
from fairmark.store.database import Store
from fairmark.store.marking import Conflict

MAX_FORM_BYTES = 5_000_000
MAX_SETTING = 80

# Under /a/ASSIGNMENT/. Each is given a Visit, and is named after its function.
ROUTES: list[tuple[str, str, Callable[..., ResponseReturnValue]]] = [
    ("GET", "", review.questions),
    ("GET", "queue", review.queue),
    ("GET", "students", review.students),
    ("GET", "students/<id_>", review.student),
    ("POST", "students/<id_>/flags/<flag>", review.review_flag),
    ("GET", "history", review.history),
    ("POST", "undo/<int:action>", review.undo),
    ("GET", "marks.csv", review.export),
    ("GET", "next/<path:check>", marking.move_on),
    ("GET", "mark/<id_>/<path:check>", marking.mark),
    ("GET", "ahead/<id_>/<path:check>", marking.draw_ahead),
    ("POST", "mark/<id_>/<path:check>", marking.save),
    ("POST", "items/<id_>/<path:check>", marking.put_item),
    ("GET", "files/<id_>/<int:number>", work.file),
    ("GET", "files/<id_>/<int:number>/<int:page>", work.pdf_page),
]


def create_app(desk: Desk, token: str) -> Application:
    app = Flask(__package__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    templates = environment(__package__)
    templates.globals.update(url_for=url_for, request=request, setting=desk.setting)
    app.jinja_env = templates  # type: ignore[assignment]
    for method, rule, view in ROUTES:
        app.add_url_rule(f"/a/<name>/{rule}", view_func=_visiting(desk, view), methods=[method])

    @app.get("/")
    def home() -> ResponseReturnValue:
        with Store(desk.results) as store:
            names = desk.assignments(store)
            if len(names) == 1:
                return redirect(url_for("questions", name=names[0]))
            return render_template("home.html", visits=[Visit(desk, store, n) for n in names])

    @app.route("/settings", methods=["GET", "POST"])
    def settings() -> ResponseReturnValue:
        back = request.values.get("back", "")
        back = back if back.startswith(url_for("home")) and back.isprintable() else url_for("home")
        if request.method == "GET":
            return render_template("settings.html", back=back, login=_login())
        response = redirect(back, 303)
        for name in request.form.keys() & {"marker", "names", "theme"}:
            value = quote(" ".join(request.form[name].split())[:MAX_SETTING])
            response.set_cookie(name, value, path=url_for("home"), httponly=True, samesite="Lax")
        return response

    @app.get("/look.css")
    def look() -> Response:
        return Response(STYLE, mimetype="text/css")

    @app.before_request
    def ask_who_is_marking() -> ResponseReturnValue | None:
        if desk.setting("marker") or request.endpoint in ("settings", "look", "static"):
            return None
        return redirect(url_for("settings"))

    @app.after_request
    def protect(response: Response) -> Response:
        for header, value in HEADERS.items():
            response.headers.setdefault(header, value)
        return response

    @app.errorhandler(UsageError)
    def refused(error: UsageError) -> ResponseReturnValue:
        status = 409 if isinstance(error, Conflict) else 400
        return render_template("problem.html", problem=str(error)), status

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> ResponseReturnValue:
        return render_template("problem.html", problem=error.description), error.code or 500

    return guarded(app, token)


def _visiting(desk: Desk, view: Callable[..., ResponseReturnValue]) -> Callable[..., Any]:
    @wraps(view)
    def visited(name: str, **values: object) -> ResponseReturnValue:
        with Store(desk.results) as store:
            return view(Visit(desk, store, name), **values)

    return visited


def _login() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return ""

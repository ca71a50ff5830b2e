"""The pages, the files that they load under `/web/`, and the page for a wrong address."""

import mimetypes
from contextlib import suppress
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from matchme.game.errors import UnknownLanguage
from matchme.languages import DEFAULT_LANGUAGE, language_named
from matchme.languages.messages import Messages

_PATHS = {
    "/": "web/index.html",
    "/companion": "web/companion/index.html",
    "/survey/{survey_id}": "web/survey/index.html",
    "/web/languages/{language}/{name}.json": "languages/{language}/{name}.json",
    "/web/{path:path}": "web/{path}",
}
"""The file in the package that each path stands for."""

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # The invitation's QR code arrives as SVG text, and is shown as an image so that it cannot run.
    "img-src 'self' data:; "
    # Browsers then refuse to parse any string as markup.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Checked by ETag on every load, so that an upgrade never mixes old and new modules.
    "Cache-Control": "no-cache",
}

# Windows can map .js to text/plain, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("font/woff2", ".woff2")


class _PageFiles(StaticFiles):
    def __init__(self, pattern: str) -> None:
        folder, _, self._pattern = pattern.partition("/")
        super().__init__(packages=[("matchme", folder)])

    def get_path(self, scope: Scope) -> str:
        return self._pattern.format_map(scope["path_params"])

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


router = APIRouter()
for _path, _pattern in _PATHS.items():
    _files = _PageFiles(_pattern)
    router.add_route(_path, _files, methods=["GET", "HEAD"], include_in_schema=False)  # type: ignore[arg-type]


def way_on(request: Request) -> Response | None:
    """What a browser gets for a path that does not exist. Programs get None."""
    if request.method not in ("GET", "HEAD"):
        return None
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    if path.endswith("/") and not path.startswith("/v1/"):
        # Exactly one slash in front, since two would name another site.
        return RedirectResponse(f"/{quote(path.strip('/'))}{query and '?'}{query}", 308)
    if "text/html" not in request.headers.get("accept", ""):
        return None
    language = _preferred_language(request.headers.get("accept-language", ""))
    words = Messages(language, "not-found")
    game = request.query_params.get("game")
    page = Template(files("matchme").joinpath("web/not-found.html").read_text("utf-8")).substitute(
        language=language,
        title=escape(words("title")),
        advice=escape(words("advice")),
        way_on=escape(words("to_game" if game else "to_start")),
        address=f"/?{urlencode({'game': game})}" if game else "/",
    )
    return HTMLResponse(page, 404, _HEADERS)


def _preferred_language(accepted: str) -> str:
    """Browsers list their languages best first."""
    for entry in accepted.split(",")[:20]:
        with suppress(UnknownLanguage):
            return language_named(entry.partition(";")[0]).id
    return DEFAULT_LANGUAGE

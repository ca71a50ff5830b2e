"""The browser game's files: the page at `/`, and what it loads under `/web/`."""

import mimetypes

from fastapi import APIRouter, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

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
    def get_path(self, scope: Scope) -> str:
        return str(scope["path_params"].get("path", "index.html"))

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


router = APIRouter()
_files = GZipMiddleware(_PageFiles(packages=[("matchme", "web")]))
for _path in ("/", "/web/{path:path}"):
    router.add_route(_path, _files, methods=["GET", "HEAD"], include_in_schema=False)  # type: ignore[arg-type]

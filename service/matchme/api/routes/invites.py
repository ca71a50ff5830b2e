"""Links that open on a friend's device."""

from pydantic import BaseModel, Field
from starlette.datastructures import URL

from matchme.api.problems import InvalidRequest
from matchme.api.server.hosts import is_every_address, is_this_machine, network_address
from matchme.api.server.settings import Settings

_MAX_LINK_LENGTH = 300


class Invite(BaseModel):
    url: str = Field(examples=["http://192.168.1.20:8000/?game=9c1e5a7b30d24f68a1b2c3d4"])
    qr: str = Field(description="The URL as a QR code, in SVG.")
    local_only: bool = Field(description="Whether only the server's own machine can open it.")


def invite(game_id: str, asked_at: URL, settings: Settings) -> Invite:
    return link(f"/?game={game_id}", asked_at, settings)


def link(path: str, asked_at: URL, settings: Settings) -> Invite:
    """`path` begins with a slash, and may have a query or a fragment."""
    import segno

    base = public_base(asked_at, settings)
    url = str(base).rstrip("/") + path
    if len(url) > _MAX_LINK_LENGTH:
        raise InvalidRequest("This server's address is too long for a link.", reason="long_address")
    code = segno.make(url, micro=False).svg_inline(light="#fff", omitsize=True)
    qr = code.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
    return Invite(url=url, qr=qr, local_only=is_this_machine(base.hostname or ""))


def public_base(asked_at: URL, settings: Settings) -> URL:
    """A host who plays at localhost must not invite friends to localhost."""
    if settings.public_url:
        return URL(settings.public_url)
    if is_every_address(settings.host) and is_this_machine(asked_at.hostname or ""):
        address = network_address()
        return asked_at.replace(hostname=address) if address else asked_at
    return asked_at

"""`matchme serve`: the browser game and the API."""

from typing import Annotated

import typer

from matchme.cli.common import DbOption, friendly_errors


def serve(
    host: Annotated[
        str | None,
        typer.Option(help="Use 0.0.0.0 to let your network in.", show_default="127.0.0.1"),
    ] = None,
    port: Annotated[int | None, typer.Option(help="0 takes any.", show_default="8000")] = None,
    db: DbOption = None,
    teammate: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SPEC", help="Offer one more teammate. Can be repeated."),
    ] = None,
    deck: Annotated[
        list[str] | None,
        typer.Option(metavar="FOLDER", help="Offer a deck of your own. Can be repeated."),
    ] = None,
    open_browser: Annotated[
        bool, typer.Option("--open", help="Open the game in your browser.")
    ] = False,
) -> None:
    """Serve the browser game and the API. Settings can also be MATCHME_* variables."""
    import threading
    import webbrowser

    from matchme.api.server.process import run_server
    from matchme.api.server.settings import read_settings

    def on_serving(url: str) -> None:
        if open_browser:
            # Some browsers do not return until their window closes.
            threading.Thread(target=webbrowser.open, args=[f"{url}/"], daemon=True).start()

    with friendly_errors():
        settings = read_settings(
            host=host, port=port, db=db, teammates=teammate or None, decks=deck or None
        )
        run_server(settings, on_serving)

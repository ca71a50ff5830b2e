import subprocess
import sys

from tests.api.clients import Client
from tests.servers import running_server
from tests.surveys.researcher import Researcher

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


def test_no_two_bodies_share_a_name(client):
    # FastAPI would name both by their modules, and generated clients would follow.
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    assert [name for name in schemas if "__" in name] == []


def test_schemathesis_finds_no_fault_and_no_mismatch(db_url, tmp_path):
    with running_server(db_url) as server, Client(server) as client:
        survey = Researcher(db_url, tmp_path).create()

        def check(seat, *only):
            (tmp_path / "schemathesis.toml").write_text(
                f'[parameters]\n"path.game_id" = "{seat.game_id}"\n"query.after" = 0\n'
                f'"path.survey_id" = "{survey.id}"\n'
            )
            done = subprocess.run(
                [
                    *(sys.executable, "-m", "schemathesis.cli", "run"),
                    *(f"{server.url}/openapi.json", "--checks", CHECKS, *only),
                    *("--header", f"Authorization: Bearer {seat.token}"),
                    *("--phases", "examples,coverage,fuzzing", "--max-examples", "15"),
                    *("--seed", "1", "--generation-database", "none", "--no-color"),
                ],
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stdout + done.stderr

        # The event stream never ends, so it has tests of its own.
        check(client.create(bots=1, open_seats=1), "--exclude-path-regex", "/events$")
        assert "Traceback" not in server.log.read_text()

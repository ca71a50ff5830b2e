import pytest

from matchme_eval.importing.options import ImportOptions
from matchme_eval.importing.study import import_study


@pytest.fixture
def imported(tmp_path):
    """Imports a CSV file of these lines."""

    def run(*lines, **options):
        path = tmp_path / "study.csv"
        path.write_text("\n".join(lines), "utf-8")
        return import_study(path, ImportOptions(**options))

    return run

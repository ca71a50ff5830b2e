"""Why a command cannot go on. Each is shown as a sentence, with no traceback."""

from matchme.game.errors import Invalid, Refusal


class BadLog(Invalid):
    code = "bad_log"


class BadSettings(Invalid):
    code = "bad_settings"


class StudyUnavailable(Refusal):
    code = "study_unavailable"


class TeammateFailing(Refusal):
    code = "teammate_failing"


class EvaluationWarning(UserWarning):
    """Something that bears on how far a run's figures can be trusted."""

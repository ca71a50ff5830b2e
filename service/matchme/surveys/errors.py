"""Why a survey turns a researcher or a participant down."""

from matchme.game.errors import Conflict, Invalid
from matchme.tables.errors import NotFound


class InvalidSurvey(Invalid):
    """For the researcher: the word list or an option is wrong."""

    code = "invalid_survey"


class UnknownSurvey(NotFound):
    code = "unknown_survey"

    def __init__(self) -> None:
        super().__init__("There is no such survey. Its id or link may be mistyped.")


class SurveyClosed(Conflict):
    code = "survey_closed"

    def __init__(self) -> None:
        super().__init__("This survey is closed, and takes no more answers.")


class NeedsConsent(Invalid):
    code = "survey_needs_consent"


class BadParticipantId(Invalid):
    code = "survey_participant_id"

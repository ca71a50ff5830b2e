"""What a server's error means. Servers differ in the status that they give for one fault."""

import re

from matchme_prompts.errors import BadRequest, Busy, NoAnswer, OverBudget, Rejected, UnknownModel
from matchme_prompts.settings import Settings

NO_CREDIT = "The model's account is out of credit."

_MISSING_MODEL = re.compile(
    r"model_not_found|invalid model|not a valid model|model.{0,200}(not found|does not exist)", re.I
)
_WRONG_KEY = re.compile(
    r"api[ _-]?key.{0,40}(not valid|invalid|incorrect|expired|missing|not found|required)"
    r"|(valid|incorrect|wrong|bad|missing|expired|no)[ _-](x-)?(api[ _-]?key|credentials)"
    r"|unauthenticated|unauthori[sz]ed|authentication|authorization header",
    re.I,
)


def fault_for(status: int, complaint: str, model: str, settings: Settings) -> NoAnswer:
    """`complaint` is the error's body, with any key taken out."""
    if status == 402 or "insufficient_quota" in complaint:
        return OverBudget(NO_CREDIT)
    if status == 403 and "flagged" in complaint:
        return NoAnswer("The model refused to answer.")
    is_missing = status == 404 or (status < 500 and _MISSING_MODEL.search(complaint))
    if (status in (401, 403) and not is_missing) or (
        status in (400, 422) and _WRONG_KEY.search(complaint)
    ):
        return Rejected(
            "The server did not accept the key.",
            f"{settings.url} did not accept the key. Check {settings.key_setting}.",
        )
    if is_missing:
        return UnknownModel(
            "The server does not have this model.",
            f"{settings.url} has no model {model!r}. Check the name, and the address, "
            "which usually ends in /v1.",
        )
    if status < 400:
        return Rejected(
            "The model's server has moved.",
            f"{settings.url} redirects elsewhere. Give the address that it leads to.",
        )
    if status in (408, 429) or status >= 500:
        return Busy(f"The model's server is busy or failing (status {status}).", complaint)
    return BadRequest(f"The model's server refused the request (status {status}).", complaint)

"""The teammates that ask a language model: `llm:MODEL` and `hybrid:MODEL`."""

from matchme.teammates.default import DefaultTeammate
from matchme.teammates.errors import TeammateUnavailable
from matchme.teammates.llm.alone import LlmTeammate
from matchme.teammates.llm.hybrid import HybridTeammate
from matchme.teammates.spec import Spec
from matchme_prompts.errors import Misconfigured
from matchme_prompts.model import Model
from matchme_prompts.settings import Settings

__all__ = ["HybridTeammate", "LlmTeammate", "llm_teammate"]


def llm_teammate(spec: Spec, default: DefaultTeammate) -> LlmTeammate:
    # Where hybrid asks the model, `default` has only the encoder, which must not outvote it.
    kind, fixed = (HybridTeammate, {"blend": "0"}) if spec.kind == "hybrid" else (LlmTeammate, {})
    spec.only(*(name for name in Settings.model_fields if name not in fixed))
    try:
        return kind(Model(spec.target, Settings.read({**spec.options, **fixed})), default)
    except Misconfigured as error:
        raise TeammateUnavailable(str(error)) from None

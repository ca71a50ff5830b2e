"""Public studies of what people associate with words. Each is one file here and one entry below."""

from matchme_eval.studies.coda import CODA
from matchme_eval.studies.hues_and_cues import HUES_AND_CUES
from matchme_eval.studies.word_norms import WORD_NORMS

STUDIES = (CODA, HUES_AND_CUES, WORD_NORMS)

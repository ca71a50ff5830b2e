"""SigLIP 2's text tower, on ONNX Runtime."""

from matchme_embeddings.encoder.model import EncoderUnavailable
from matchme_embeddings.encoder.worker import Encoder

__all__ = ["Encoder", "EncoderUnavailable"]

"""Vectors of texts from a sentence-transformers model. This needs the extra `encoder`."""

import hashlib
import math
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from labelgrove.errors import MISSING_ENCODER, ConfigError, ModelError

Texts = Sequence[str] | np.ndarray
# A long text is cut to this many characters for each token that is read, which is more than any token has.
CHARACTERS_PER_TOKEN = 32
_TOKENS_PER_BATCH, _FEWEST_TOKENS = 1024, 16
_PROBE = "Does THIS café still encode 42 words_alike? Это тест. 这是测试。"
_busy = threading.Lock()  # A tokeniser must not be used by two threads at once.


@dataclass(frozen=True, eq=False)
class Encoder:
    """What a saved tagger knows of its encoder. The model itself stays in its folder or the hub's cache."""

    name: str  # a hub name, or a folder's absolute path
    revision: str | None  # the hub's commit
    tokens: int  # how many are read of each text, unless the model's own limit is lower
    weights: str  # a hash of the model's parameters
    probe: np.ndarray  # the vector of one fixed text, which also changes with the tokeniser and the pooling

    @classmethod
    def find(cls, name: str, tokens: int) -> tuple["Encoder", Path]:
        """The encoder of this name, which is downloaded if need be, and the folder of its files."""
        try:
            model = _load(name, None, download=True)
        except ImportError as error:
            raise ConfigError(f"{MISSING_ENCODER} ({error})") from None
        except Exception as error:  # the libraries have a dozen errors for a wrong name or a damaged file
            raise ConfigError(
                f"the encoder {name!r} cannot be loaded. Give the name of a sentence-transformers model on "
                f"the Hugging Face hub, or the folder of one. The library said: {_first_line(error)}"
            ) from None
        folder, revision = Path(name), None
        if not folder.is_dir():
            folder = _cached_folder(name)
            name, revision = folder.parents[1].name.removeprefix("models--").replace("--", "/"), folder.name
        return cls(name, revision, tokens, _hash_weights(model), _encode(model, [_PROBE], tokens)[0]), folder

    def moved_to(self, folder: str | PathLike[str]) -> "Encoder":
        return replace(self, name=str(Path(folder).expanduser().absolute()), revision=None)

    def encode(self, texts: Texts, threads: int = 1, download: bool = False) -> np.ndarray:
        """texts x dimensions. On a CPU, a text's vector does not depend on other texts or on `threads`."""
        read = beginnings(texts, self.tokens)
        distinct = {text: number for number, text in enumerate(dict.fromkeys(read))}
        with _busy:
            model = _checked(self, download)
            vectors = _encode(model, list(distinct), self.tokens, threads)
        return vectors[[distinct[text] for text in read]]


def beginnings(texts: Texts, tokens: int) -> list[str]:
    """As much of each text as an encoder can read. Texts that begin alike have the same vector."""
    return [text.lstrip()[: CHARACTERS_PER_TOKEN * tokens].rstrip() for text in texts]


@lru_cache(4)
def _checked(encoder: Encoder, download: bool) -> Any:
    """Load the model, and raise `ModelError` unless it is the one that `encoder` describes."""
    try:
        model = _load(encoder.name, encoder.revision, download)
    except ImportError as error:
        raise ModelError(f"This model uses {encoder.name}, and {MISSING_ENCODER} ({error})") from None
    except Exception as error:
        download_it = f"Run `hf download {encoder.name} --revision {encoder.revision}`"
        raise ModelError(
            f"This model uses the encoder {encoder.name}, which cannot be loaded here. "
            f"{download_it if encoder.revision else 'Put its folder back'}, or name a copy's folder with "
            f"--encoder or load_model's `encoder`. The library said: {_first_line(error)}"
        ) from None
    same = _hash_weights(model) == encoder.weights
    # The probe's vector is compared with a tolerance, since another kind of CPU rounds differently.
    if not (same and np.allclose(_encode(model, [_PROBE], encoder.tokens)[0], encoder.probe, atol=2e-3)):
        raise ModelError(
            f"The encoder {encoder.name} is not the one that this model was fitted with. "
            "Restore that encoder, or fit the model again."
        )
    return model


def _load(name: str, revision: str | None, download: bool) -> Any:
    """The hub is asked only if `download` allows it and the cache lacks the model.

    The library puts the model on a GPU if there is one. It runs none of the model's own code.
    """
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    try:
        return SentenceTransformer(name, revision=revision, local_files_only=True).float()
    except OSError:
        if not download:
            raise
        return SentenceTransformer(name, revision=revision).float()


def _cached_folder(name: str) -> Path:
    """The model's folder in the hub's cache, which ends in models--OWNER--NAME/snapshots/COMMIT."""
    from huggingface_hub import try_to_load_from_cache

    cached = (
        try_to_load_from_cache(hub_name, file, os.getenv("SENTENCE_TRANSFORMERS_HOME"))
        for hub_name in (name, f"sentence-transformers/{Path(name).name}")
        for file in ("modules.json", "config.json")
    )
    return Path(next(path for path in cached if isinstance(path, str))).parent


def _hash_weights(model: Any) -> str:
    """BERT's pooler is left out. Sentence encoders do not use it, and it is random if their file lacks it."""
    used = (values for name, values in model.named_parameters() if ".pooler." not in name)
    hashes = sorted(hashlib.sha256(values.detach().cpu().contiguous().numpy()).digest() for values in used)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def _encode(model: Any, texts: list[str], tokens: int, threads: int = 1) -> np.ndarray:
    """Texts are batched by their number of tokens, since padding would change how a vector is rounded."""
    import torch

    vectors = np.zeros((len(texts), model.get_embedding_dimension()), np.float16)
    lengths = np.full(len(texts), tokens)
    if hasattr(model.tokenizer, "model_max_length"):  # a static model has no transformer, and pads nothing
        model.max_seq_length = min(tokens, model.max_seq_length or tokens)
        for start in range(0, len(texts), 1024):
            mask = model.preprocess(texts[start : start + 1024])["attention_mask"]
            lengths[start : start + 1024] = mask.sum(axis=1).clamp(min=1)
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        for length in np.unique(lengths).tolist():
            own = np.flatnonzero(lengths == length)
            for batch in np.array_split(own, math.ceil(len(own) * length / max(_TOKENS_PER_BATCH, length))):
                # BLAS also rounds differently in a very small matrix, so a short batch is repeated.
                given = [texts[i] for i in batch] * math.ceil(_FEWEST_TOKENS / (length * len(batch)))
                found = model.encode(given, batch_size=len(given), normalize_embeddings=True)
                vectors[batch] = found[: len(batch)]
    finally:
        torch.set_num_threads(usual)
    return vectors


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__

"""Find a data set's encoder, and cut its distinct texts into the shards that `encode` takes one by one."""

import re
from pathlib import Path
from typing import Any

from labelgrove.errors import DataError
from labelgrove.stages.steps import Context, Outputs
from labelgrove.storage.checksums import folder_sha256
from labelgrove.storage.packing import digest

# Matches the files, weights aside, that an encoder's vectors depend on: its configuration and its tokeniser.
_SETTINGS = re.compile(
    r"(?!onnx|openvino|checkpoint).*(modules|(?<!data_)config|token|vocab|merges|piece|bpe).*"
)


def find_encoder(context: Context, name: str, tokens: int, files: dict[str, str] | None) -> Outputs:
    """`files` has the hashes of a local encoder's files, and is None for one from the hub.

    The facts are a hash of all that the vectors depend on, so a model that only moves is not run again.
    """
    from labelgrove.features.encoder import Encoder

    encoder, folder = Encoder.find(name, tokens)
    hashes = files or folder_sha256(folder)
    settings = {file: sha256 for file, sha256 in hashes.items() if _SETTINGS.fullmatch(file)}
    return {"encoder": encoder, "facts": digest((encoder.weights, encoder.tokens, settings))}


def shard(context: Context, data: Path, tokens: int) -> Outputs:
    """The facts give each shard's rough number of tokens: for the rows' texts, and for the labels'."""
    from labelgrove.features.label_texts import all_texts
    from labelgrove.features.shards import cut_shards, tokens_in
    from labelgrove.features.transformer import documents
    from labelgrove.ingest.tables import load_dataset

    dataset = load_dataset(data)
    if not dataset.features.schema.texts:
        raise DataError("`encoder` needs a column of text. Name one with `text`, or remove `encoder`.")
    outputs: dict[str, Any] = {"facts": {}}
    for kind, texts in (("rows", documents(dataset.features)), ("labels", all_texts(dataset)["text"])):
        shards = cut_shards(texts.to_list(), tokens)
        outputs |= {f"{kind} {number}": own for number, own in enumerate(shards)}
        outputs["facts"][kind] = [int(tokens_in(own, tokens).sum()) for own in shards]
    return outputs

"""Encode one shard of texts."""

from typing import Any

from labelgrove.stages.steps import Context, Outputs


def encode(context: Context, encoder: Any, texts: list[str]) -> Outputs:
    from labelgrove.features.shards import Encoded, keys_of

    return {"vectors": Encoded(keys_of(texts), encoder.encode(texts, context.threads, download=True))}

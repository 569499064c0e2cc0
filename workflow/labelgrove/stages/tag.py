"""Tag a new file with the saved model."""

from pathlib import Path

from labelgrove.stages.steps import Context


def tag(
    context: Context, model: Path, file: str, encoding: str, top_k: int | None, explain: bool, form: str
) -> None:
    from labelgrove.storage import archive
    from labelgrove.tagger.output import write_tags

    tagger = archive.load(model, trusted=None)
    batches = tagger.tag_file(Path(file), top_k, context.threads, explain=explain, encoding=encoding)
    write_tags(batches, tagger, form, context.folder / "tags")

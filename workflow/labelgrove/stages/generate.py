"""Write a synthetic data set, as a file for the ordinary ingest."""

from labelgrove.stages.steps import Context


def generate(context: Context, name: str, rows: int, labels: int, features: int, seed: int) -> None:
    from labelgrove.ingest.synthetic import write_synthetic

    write_synthetic(context.folder / name, rows, labels, features, seed)

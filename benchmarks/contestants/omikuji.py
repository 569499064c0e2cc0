"""Omikuji's default forest."""

from typing import Any

from omikuji import Model, _ThreadPoolHandle, ffi, lib

from benchmarks.contestants import TOP_K, Contestant

Pairs = list[tuple[int, float]]


class Forest(Contestant):
    def features(self, X: Any) -> list[Pairs]:
        return [_pairs(row) for row in X]

    def training_data(self, X: Any, Y: Any) -> tuple[Any]:
        """Its public trainer starts by parsing a text file. Nobody else pays for that, so it is done here."""
        path = self.scratch / "train.txt"
        with path.open("w") as file:
            print(*X.shape, Y.shape[1], file=file)
            for x, y in zip(X, Y, strict=True):
                print(",".join(map(str, y.indices)), *(f"{j}:{v:.9g}" for j, v in _pairs(x)), file=file)
        self.pool = _ThreadPoolHandle(self.threads)
        return (ffi.gc(lib.load_omikuji_data_set(bytes(path), self.pool.ptr), lib.free_omikuji_data_set),)

    def fit(self, dataset: Any) -> None:
        forest = lib.train_omikuji_model(dataset, Model.default_hyper_param(), self.pool.ptr)
        self.model = Model(forest, self.pool)

    def reload(self) -> None:
        self.model.save(str(self.saved))
        self.model.densify_weights()  # its documented way to predict faster

    def top(self, X: list[Pairs]) -> list[Pairs]:
        return [self.model.predict(row, top_k=TOP_K) for row in X]

    def ranking(self, found: list[Pairs]) -> list[list[int]]:
        return [[label for label, _ in row] for row in found]


def _pairs(row: Any) -> Pairs:
    return list(zip(row.indices.tolist(), row.data.tolist(), strict=True))

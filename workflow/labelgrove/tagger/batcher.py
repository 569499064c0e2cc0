"""Tag the rows of concurrent requests together, since one call costs about as much as dozens of rows."""

import asyncio
from collections import deque
from collections.abc import Sized
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

if TYPE_CHECKING:
    from labelgrove.tagger.tagger import Tagger

ENOUGH_ROWS = 256  # Requests are added to a batch only up to this many rows.
_PAUSE, _MOST_PAUSES = 0.001, 5  # After a batch, `_gather` sleeps this many seconds, at most this often.

Cells = list[list[str | None]]  # for each row, the cells of the model's columns
Answers = list[dict[str, Any]]


class Wanted(NamedTuple):
    """A request's options. Only requests with the same options can share a batch."""

    top_k: int | None
    min_precision: float | None
    explain: bool


class Batcher:
    """A batch is whatever arrived while the one before it was being tagged, so a lone request never waits."""

    def __init__(self, tagger: "Tagger") -> None:
        self.tagger, self.columns = tagger, tagger.transformer.schema.columns()
        self._queues: dict[Wanted, deque[tuple[Cells, asyncio.Future[Answers]]]] = {}
        self._tasks: dict[Wanted, asyncio.Task[None]] = {}  # asyncio drops a task that nothing refers to

    async def tag(self, rows: Cells, wanted: Wanted) -> Answers:
        if wanted not in self._queues:
            self._queues[wanted] = deque()
            self._tasks[wanted] = asyncio.create_task(self._work(wanted))
        answers = asyncio.get_running_loop().create_future()
        self._queues[wanted].append((rows, answers))
        return await answers

    def tag_now(self, rows: Cells, wanted: Wanted) -> Answers:
        frame = pl.DataFrame(rows, dict.fromkeys(self.columns, pl.String), orient="row")
        # A decimal mark that was guessed from the batch would let one request change another's answer.
        return self.tagger.tag(frame, **wanted._asdict(), decimal=".")[:, 1:].to_dicts()

    async def _work(self, wanted: Wanted) -> None:
        queue = self._queues[wanted]
        try:
            while queue:
                batch = [queue.popleft()]
                size = len(batch[0][0])
                while queue and (size := size + len(queue[0][0])) <= ENOUGH_ROWS:
                    batch.append(queue.popleft())
                await self._answer(batch, wanted)
                await _gather(queue, min(len(batch) + len(queue), ENOUGH_ROWS))
        finally:
            del self._queues[wanted], self._tasks[wanted]

    async def _answer(self, batch: list[tuple[Cells, asyncio.Future[Answers]]], wanted: Wanted) -> None:
        try:
            found = await asyncio.to_thread(self.tag_now, [row for rows, _ in batch for row in rows], wanted)
        except (Exception, pl.exceptions.PanicException) as error:
            if len(batch) > 1:  # Each request is tried alone, so that only the one with the bad row fails.
                for request in batch:
                    await self._answer([request], wanted)
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for rows, answers in batch:
            own, found = found[: len(rows)], found[len(rows) :]
            if not answers.done():  # it is cancelled if the server is stopping
                answers.set_result(own)


async def _gather(queue: Sized, clients: int) -> None:
    """Under load, give the clients that were just answered a moment to ask again.

    They would otherwise miss the next batch, and batches would be half as large.
    """
    for _ in range(_MOST_PAUSES):
        if clients > 1 and len(queue) < clients:
            await asyncio.sleep(_PAUSE)

"""A tagger as a web app, on FastAPI. See docs/service.md."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json, to_json

from labelgrove.errors import ConfigError, DataError, LabelgroveError, ModelError
from labelgrove.ingest.names import match_names
from labelgrove.methods.validation import unknown
from labelgrove.tagger.batcher import Batcher, Wanted
from labelgrove.tagger.explain import check_explainable
from labelgrove.tagger.rows import cells_of, json_columns
from labelgrove.tagger.tagger import BATCH_ROWS, BATCH_TAGS, Tagger

try:
    import uvicorn as uvicorn  # for cli/serve.py, so that one message covers the whole extra
    from fastapi import FastAPI, HTTPException, Request, Response
    from starlette.requests import ClientDisconnect
except ImportError:
    raise LabelgroveError(
        "Serving needs the extra `serve`. In labelgrove's folder, run: pip install '.[serve]'"
    ) from None

_SHAPE = '{"rows": [{"column": "value"}]}'
MOST_EXPLAINED = 50_000  # characters in a request, which take some seconds


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rows: Annotated[list[dict[str, Any]], Field(max_length=BATCH_ROWS)]
    top_k: int | None = Field(None, ge=1, description="Each row's best K labels, instead of thresholds.")
    min_precision: float | None = Field(None, ge=0, le=1, description="How often `labels` must be right.")
    explain: bool = Field(False, description="Add `because`.")
    id: str | None = Field(None, description="The column to copy to the answer.")


class Tagged(BaseModel):
    model_config = ConfigDict(extra="allow")  # the row's id

    labels: list[str] = Field(description="Best first.")
    scores: list[float] = Field(description="One for each of `labels`.")
    names: list[str] = Field([], description="With `label_texts`: one for each of `labels`.")
    review_names: list[str] = Field([], description="With `label_texts`: one for each of `review`.")
    review: list[str] = Field([], description="With `min_precision`: the other likely labels.")
    because: list[list[str]] = Field(
        [], description="With `explain`: for each of `labels`, then of `review`."
    )


class Answer(BaseModel):
    rows: list[Tagged]


class Problem(BaseModel):
    detail: str


def web_app(tagger: Tagger, most_bytes: int, **defaults: Any) -> FastAPI:
    schema, batcher = tagger.transformer.schema, Batcher(tagger)
    if schema.numbered:
        raise ModelError(
            "This model reads LIBSVM text, which has no named columns. Use `labelgrove predict`."
        )
    columns = json_columns(tagger.transformer)
    usual = _question({"rows": [], **defaults})
    tagger.precision(usual.min_precision)
    if usual.explain:
        check_explainable(usual.top_k, len(tagger.label_names))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        """Load the compiled code before the first request. Polars must not start before a fork."""
        await batcher.tag(
            [[None] * len(batcher.columns)], Wanted(usual.top_k, usual.min_precision, usual.explain)
        )
        yield

    # FastAPI's own pages of documentation would load scripts from another site.
    app = FastAPI(
        title="labelgrove", version=version("labelgrove"), lifespan=lifespan, docs_url=None, redoc_url=None
    )

    @app.get("/health", summary="Say which model is loaded")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "method": tagger.method, "labels": len(tagger.label_names)}

    @app.post("/tag", summary="Tag some rows", response_model=Answer, **_description(tagger, most_bytes))
    async def tag(request: Request) -> Response:
        given = await _json_body(request, most_bytes)
        try:
            asked = _question({**defaults, **request.query_params, **given})
            if len(asked.rows) * min(asked.top_k or 1, len(tagger.label_names)) > BATCH_TAGS:
                raise ConfigError(f"The answer would have over {BATCH_TAGS:,} tags. Send fewer rows at once.")
            rows = [cells_of(row, number, columns) for number, row in enumerate(asked.rows, 1)]
            if asked.explain and sum(len(cell or "") + 1 for row in rows for cell in row) > MOST_EXPLAINED:
                raise ConfigError(f"At most {MOST_EXPLAINED:,} characters are explained at once. Send less.")
            found = await batcher.tag(rows, Wanted(asked.top_k, asked.min_precision, asked.explain))
            answer = to_json({"rows": _with_ids(found, asked, schema.id)}, inf_nan_mode="null")
            return Response(answer, media_type="application/json")
        except LabelgroveError as error:
            raise HTTPException(422, str(error)) from None

    return app


async def _json_body(request: Request, most_bytes: int) -> dict[str, Any]:
    """A body that states a larger size is not read at all, and any other only up to the limit."""
    message = f"The request is larger than {most_bytes:,} bytes. Send fewer rows at once."
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise HTTPException(413, message)
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > most_bytes:
                raise HTTPException(413, message)
        given = from_json(body)
    except ClientDisconnect:
        raise HTTPException(400, "The request ended before its body did.") from None
    except ValueError as error:
        raise HTTPException(400, f"The body is not valid JSON in UTF-8: {error}.") from None
    if not isinstance(given, dict):
        raise HTTPException(422, f"The body must be an object, as in {_SHAPE}.")
    return given


def _question(given: dict[str, Any]) -> Question:
    try:
        return Question.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        name, *place = fault["loc"]
        if fault["type"] == "extra_forbidden":
            raise ConfigError(f"The request has an {unknown('key', name, Question.model_fields)}") from None
        where = f"Row {int(place[0]) + 1}" if place else f"`{name}`"
        shape = f" Send {_SHAPE}." if name == "rows" else ""
        raise ConfigError(f"{where}: {fault['msg']}.{shape}") from None


def _with_ids(found: list[dict[str, Any]], asked: Question, usual: str | None) -> list[dict[str, Any]]:
    name = asked.id or usual or "id"
    for number, (row, answer) in enumerate(zip(asked.rows, found, strict=True), 1):
        if spelling := match_names([name], row).get(name):
            answer[f"{name}_id" if name in answer else name] = row[spelling]
        elif asked.id:
            raise DataError(f"Row {number} has no column {name!r}, which `id` names.")
    return found


def _description(tagger: Tagger, most_bytes: int) -> dict[str, Any]:
    """The request and its refusals in OpenAPI's terms, with this model's own columns."""
    schema, body = tagger.transformer.schema, Question.model_json_schema()
    numbers = set(schema.numbers) - set(schema.flags)
    types = {name: {"type": ["number" if name in numbers else "string", "null"]} for name in schema.columns()}
    body["properties"]["rows"]["items"] = {"type": "object", "properties": types, "required": list(types)}
    refusals = {
        400: "The body is not JSON.",
        413: f"The body is larger than {most_bytes:,} bytes.",
        422: "A row or an option is wrong.",
    }
    return {
        "openapi_extra": {
            "requestBody": {"required": True, "content": {"application/json": {"schema": body}}}
        },
        "responses": {status: {"model": Problem, "description": text} for status, text in refusals.items()},
    }

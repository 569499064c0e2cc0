"""Lanes: a fixed number of float32 values that compiled code keeps in vector registers.

Each lane belongs to another problem, and no operation mixes lanes, so a problem's result does not depend
on its neighbours or on the width. `+ - * /` work between lanes, and between lanes and numbers.
These functions can be called only from compiled functions.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model


class Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        self.vector = ir.VectorType(ir.FloatType(), width)
        super().__init__(name=f"Lanes{width}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _row_pointer(context: Any, builder: Any, signature: Any, args: Any, lanes: Lanes) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, lanes.vector.as_pointer()), [row])


@intrinsic
def zeros(_: Any, template: Any) -> Any:
    """As many zero lanes as the tuple `template` has items. A tuple's length is known when compiling."""
    lanes = Lanes(len(template))
    return lanes(template), lambda *_: ir.Constant(lanes.vector, None)


@intrinsic
def load(_: Any, matrix: Any, row: Any, like: Lanes) -> Any:
    """A row of a C-ordered float32 matrix that is as wide as `like`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, args, like), align=4)

    return like(matrix, row, like), build


@intrinsic
def store(_: Any, matrix: Any, row: Any, values: Lanes) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_pointer(context, builder, signature, args, values), align=4)

    return types.void(matrix, row, values), build


def _lanewise(emit: Callable[..., Any], *operands: Any) -> Any:
    """The signature and code of an operation whose operands are lanes, or numbers that fill all lanes."""
    lanes = next(operand for operand in operands if isinstance(operand, Lanes))

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def widen(value: Any, kind: Any) -> Any:
            if isinstance(kind, Lanes):
                return value
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(ir.Constant(lanes.vector, None), number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.width)(None))

        return emit(builder, *map(widen, args, signature.args))

    return lanes(*operands), build


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        vector = values[0].type
        kind = ir.FunctionType(vector, [vector] * len(values))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{vector.count}f32")
        return builder.call(function, values)

    return emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""
    return _lanewise(_llvm("fmuladd"), a, b, c)


@intrinsic
def copysign(_: Any, size: Any, sign: Any) -> Any:
    return _lanewise(_llvm("copysign"), size, sign)


@intrinsic
def where_above(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a > b."""

    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)

    return _lanewise(emit, a, b, then, otherwise)


@intrinsic
def rint(_: Any, values: Lanes) -> Any:
    return _lanewise(_llvm("rint"), values)


@intrinsic
def nonzero(_: Any, values: Lanes) -> Any:
    """A whole number whose bit i is set if lane i is not zero."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.fcmp_unordered("!=", args[0], ir.Constant(values.vector, None))
        return builder.zext(builder.bitcast(mask, ir.IntType(values.width)), ir.IntType(64))

    return types.int64(values), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The number of the lowest bit that is set."""
    return bits(bits), lambda context, builder, signature, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the CPU to fetch array.flat[index] into its cache, without waiting. It may be past the end."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        item = builder.gep(data, [context.cast(builder, args[1], index, types.intp)])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(item, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, index), build


def _define(operators: list[Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanewise(getattr(ir.IRBuilder, instruction), a, b)

    def choose(a, b):  # type: ignore[no-untyped-def]  # Numba wants the same signature as the lambda's
        return (lambda a, b: apply(a, b)) if isinstance(a, Lanes) or isinstance(b, Lanes) else None

    for python_operator in operators:
        overload(python_operator)(choose)


_define([operator.add, operator.iadd], "fadd")
_define([operator.sub, operator.isub], "fsub")
_define([operator.mul], "fmul")
_define([operator.truediv], "fdiv")

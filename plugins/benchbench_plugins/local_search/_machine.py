"""What the kernel needs of the machine, and numba has no words for."""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def bare(_typing_context: Any, fields: Any) -> Any:
    """The named tuple with a pointer for each array, and a constant for what its class has `fixed`.

    An array is seven words to the compiler and a pointer one, so this is far quicker to compile.
    With NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR, the arrays stay and are checked.
    """
    fixed = getattr(fields.instance_class, "fixed", {})
    kinds = [
        types.CPointer(kind.dtype)
        if isinstance(kind, types.Array) and not config.BOUNDSCHECK
        else kind
        for kind in fields
    ]
    result = types.BaseTuple.from_types(kinds, fields.instance_class)

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values = cgutils.unpack_tuple(builder, arguments[0])
        for index, (name, kind) in enumerate(zip(fields.fields, fields, strict=True)):
            if name in fixed:
                values[index] = context.get_constant(kind, fixed[name])
            elif kind != kinds[index]:
                values[index] = context.make_array(kind)(context, builder, values[index]).data
        return context.make_tuple(builder, result, values)

    return result(fields), emit


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_typing_context: Any, pointer: Any, index: Any) -> Any:
    """Ask the processor for `pointer[index]` ahead of its use. Any index is harmless."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        if config.BOUNDSCHECK:
            return
        address = builder.bitcast(builder.gep(arguments[0], [arguments[1]]), cgutils.voidptr_t)
        values = [address, *map(cgutils.int32_t, (0, 3, 1))]  # To read, to keep near, as data.
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), values
        )

    return types.void(pointer, index), emit


def _marker(*attributes: str) -> Any:
    def mark_caller(_typing_context: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> None:
            for attribute in attributes:
                builder.function.attributes.add(attribute)

        return types.void(), emit

    return intrinsic(mark_caller)


# Vectors gain nothing in loops this short, and numba has no switch for one function.
unrolled_loops = _marker("noimplicitfloat")
"""Has the calling function's loops unrolled, but not vectorised."""
plain_loops = _marker("noimplicitfloat", "optsize")
"""Has the calling function's loops compiled as they are written, which takes least time."""

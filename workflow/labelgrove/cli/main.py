"""The `labelgrove` command. Each subcommand's module is imported only when it is used."""

import atexit
import gc
import os
import sys
from importlib import import_module

from labelgrove.cli.arguments import make_parser
from labelgrove.cli.reading import with_flags
from labelgrove.errors import LabelgroveError


def main(argv: list[str] | None = None) -> int:
    parser = make_parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if arguments.version:
        print("labelgrove", import_module("importlib.metadata").version("labelgrove"))
        return 0
    if not arguments.command:
        parser.print_help()
        return 2
    arguments.snakemake = others
    # Collecting garbage during the imports and at exit would take a sixth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        import_module(f"labelgrove.cli.{arguments.command}").main(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # The program that reads the output, such as `head`, has stopped early.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LabelgroveError, OSError, MemoryError) as error:
        print(f"Error: {with_flags(str(error), arguments) or 'out of memory.'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0

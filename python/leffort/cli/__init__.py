"""The `leffort` command. A command's own modules are imported only when it runs."""

from __future__ import annotations

import logging
import signal
from collections.abc import Sequence
from importlib import import_module

from leffort._support.failures import FAILURES, describe
from leffort.cli.arguments import build_parser
from leffort.cli.printing import Complaints, complain


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    module, function = options.run
    log, notices = logging.getLogger("leffort"), Complaints(logging.WARNING)
    log.addHandler(notices)
    try:
        return int(getattr(import_module(f"leffort.cli.{module}"), function)(options) or 0)
    except BrokenPipeError:
        return _die_of(signal.SIGPIPE)
    except FAILURES as error:
        complain(describe(error))
        return 1
    except KeyboardInterrupt:
        return _die_of(signal.SIGINT)
    finally:
        log.removeHandler(notices)


def _die_of(number: signal.Signals) -> int:
    """Ends at once, as shells expect, without waiting for the photos that threads have in hand."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    return 128 + number

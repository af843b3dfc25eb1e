"""Says how to install a library that the plain install leaves out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtraError(ModuleNotFoundError):
    """Its message is one line that ends in the command to run."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wraps the imports of an extra's libraries: `with needs_extra("study", "plotting"): ...`."""
    try:
        yield
    except MissingExtraError:
        raise
    except ModuleNotFoundError as error:
        message = f"{purpose} needs the extra leffort[{extra}]; run: pip install {_packages(extra)}"
        raise MissingExtraError(message, name=error.name) from None


def _packages(extra: str) -> str:
    """Naming the libraries themselves spares a rebuild, and needs no index that knows leffort."""
    from importlib import metadata

    from packaging.requirements import Requirement

    installed = next(iter(metadata.distributions(name="leffort")), None)
    packages = [
        str(one).partition(";")[0]
        for one in map(Requirement, (installed and installed.requires) or [])
        if one.marker
        and one.marker.evaluate({"extra": extra})
        and not one.marker.evaluate({"extra": ""})
    ]
    return " ".join(f'"{package}"' for package in packages or [f".[{extra}]"])

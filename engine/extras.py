"""Libraries that irlog installs only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from irlog.errors import UsageError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports that an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(f'this needs {error.name}; in irlog\'s folder, run: pip install ".[{extra}]"') from None

"""Numbered tasks on one shared job, through threads, any executor or a Dask client alike."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, Protocol, TypeVar

from omicdag.errors import InputError
from omicdag.runtime.progress import watcher

Job = TypeVar("Job")
Value = TypeVar("Value")

CONNECT_SECONDS = 4
CHECK_SECONDS = 2
RESTART_SECONDS = 60  # Dask restarts a worker in a few, if it is going to.
_RESUME = "Then run the same command, which goes on from any checkpoints."


class Executor(Protocol):
    """A `concurrent.futures` executor or a Dask client."""

    def submit(self, function: Any, /, *args: Any) -> Any: ...


def as_finished(
    executor: Executor, task: Callable[[Job, int], Value], job: Job, numbers: Iterable[int]
) -> Iterator[tuple[int, Value]]:
    """Run `task(job, number)` for each number. Leaving early cancels those not yet started."""
    finished: SimpleQueue[int] = SimpleQueue()
    place = _Cluster(executor) if hasattr(executor, "scatter") else _Pool()
    futures = {}
    with place.watched():
        try:
            shared = place.share(job)
            for number in numbers:
                futures[number] = executor.submit(task, shared, number)
                futures[number].add_done_callback(lambda _, number=number: finished.put(number))
            while futures:
                number = place.wait_for(finished)
                yield number, futures.pop(number).result()
        finally:
            for future in futures.values():
                future.cancel()


class _Pool:
    """Threads or processes of this machine, which raise their own errors."""

    def share(self, job: Job) -> Any:
        return job

    def wait_for(self, finished: SimpleQueue[int]) -> int:
        return finished.get()

    @contextmanager
    def watched(self) -> Iterator[None]:
        yield


class _Cluster(_Pool):
    """Dask, which by itself waits for ever for a worker."""

    def __init__(self, client: Any) -> None:
        self._client, self._had_workers = client, False

    def share(self, job: Job) -> Any:
        """Dask sends a task's result once to each worker that needs it.

        Unlike scattered data, it also reaches workers that start late, and outlives any that die.
        """
        self._had_workers = bool(self._client.nthreads())
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(_identity, job, pure=False)

    def wait_for(self, finished: SimpleQueue[int]) -> int:
        """The first workers may be in a queue for hours, so only their loss has a time limit."""
        idle_since = None
        while True:
            with suppress(Empty):
                number = finished.get(timeout=CHECK_SECONDS)
                self._had_workers = True
                return number
            if self._client.nthreads():
                idle_since, self._had_workers = None, True
            elif idle_since is None:
                idle_since = time.monotonic()
                watcher().say("The Dask scheduler has no workers. Waiting for one to join.")
            elif self._had_workers and time.monotonic() - idle_since > RESTART_SECONDS:
                raise InputError(f"Every Dask worker has stopped. Start some. {_RESUME}")

    @contextmanager
    def watched(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise InputError(
                f"Several Dask workers died on one task. Give them more memory. {_RESUME}"
            ) from error
        except Exception as error:
            # A client without a scheduler raises errors of many types.
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(f"The Dask scheduler was lost. Start it again. {_RESUME}") from error


def _identity(job: Job) -> Job:
    return job


@contextmanager
def dask_client(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, such as "
            "tcp://HOST:8786, and that `dask scheduler` is running there."
        ) from error
    with client:
        yield client

import socket
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import pandas as pd
import pytest

import omicdag as od
from omicdag.runtime import executors
from omicdag.runtime.progress import Watcher, watched_by

DATA = od.simulate(60, 80).data


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and the processes of it and its two workers."""
    distributed = pytest.importorskip("distributed")
    address = free_address()
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", *local]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL
        )
        for arguments in (["scheduler", "--host", address, *local], worker, worker)
    ]
    try:
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


class KillsAfterThreeResamples(Watcher):
    def __init__(self, process):
        self.process, self.done, self.said = process, 0, []

    def say(self, message):
        self.said.append(message)

    @contextmanager
    def task(self, label, total=None):
        yield self.advance

    def advance(self):
        self.done += 1
        if self.done == 3:
            self.process.kill()


def test_dask_outlives_one_worker_and_names_a_greater_loss(cluster, tmp_path, monkeypatch):
    address, (scheduler, *workers) = cluster

    def saved(**options):
        od.learn(DATA, **options).save(tmp_path / "out")
        return (tmp_path / "out" / "edges.tsv").read_bytes()

    expected = saved()
    assert saved(scheduler=address) == expected
    with watched_by(KillsAfterThreeResamples(workers[0])):
        assert saved(scheduler=address) == expected
    assert workers[0].wait(5)

    monkeypatch.setattr(executors, "CHECK_SECONDS", 0.1)
    monkeypatch.setattr(executors, "RESTART_SECONDS", 0.3)
    watcher = KillsAfterThreeResamples(workers[1])
    with watched_by(watcher), pytest.raises(od.InputError, match="Every Dask worker has stopped"):
        saved(scheduler=address)
    assert "no workers" in watcher.said[-1]

    monkeypatch.setattr(executors, "CONNECT_SECONDS", 1)
    watcher.say = lambda message: "no workers" in message and scheduler.kill()
    with watched_by(watcher), pytest.raises(od.InputError, match="scheduler was lost"):
        saved(scheduler=address)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.2)
    address = free_address()
    with pytest.raises(od.InputError, match=f"No Dask scheduler answers at {address}"):
        od.learn(DATA, scheduler=address)


def test_a_process_pool_gives_the_same_edges():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        found = od.learn(DATA, resamples=4, executor=pool).edges
    pd.testing.assert_frame_equal(found, od.learn(DATA, resamples=4).edges, check_exact=True)

"""Running the product and its peers, and putting load on them. Everything stays on the loopback address."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

LIKEWISE = (sys.executable, "-m", "app")
UV = Path(sys.executable).with_name("uv")
# On our interpreter, since builds of Python differ in speed.
_UVX = (str(UV.with_name("uvx")), "--quiet", "--python", sys.executable)
# With the same event loop and HTTP parser as ours.
DATASETTE = (*_UVX, "--with", "uvicorn[standard]", "datasette@0.65.7")
SQLITE_UTILS = (*_UVX, "sqlite-utils@4.4")


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Served:
    url: str
    pid: int


def peak_megabytes(pid: int) -> float:
    """The most that a running process has held, and its children. `ru_maxrss` would count this one's at the fork."""
    try:
        found = re.search(r"VmHWM:\s*([0-9]+)", Path(f"/proc/{pid}/status").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return (int(found.group(1)) / 1024 if found else 0) + sum(peak_megabytes(int(child)) for child in children)


def _start(command: Sequence[object], environment: dict[str, str]) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    return subprocess.Popen([str(part) for part in command], env=os.environ | environment, stdout=quiet, stderr=quiet)


def run(*command: object, **environment: str) -> Usage:
    began, peak = time.perf_counter(), 0.0
    with _start(command, environment) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"This failed: {' '.join(map(str, command))}")
    return Usage(time.perf_counter() - began, peak)


@contextmanager
def serve(*command: object, **environment: str) -> Iterator[Served]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with _start([*command, "--port", port], environment) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(url := f"http://127.0.0.1:{port}")
                    break
                time.sleep(0.2)
            else:
                raise RuntimeError(f"This did not start: {' '.join(map(str, command))}")
            yield Served(url, process.pid)
        finally:
            process.terminate()


def rates(*urls: str, seconds: int = 3, rounds: int = 3) -> list[float]:
    """Requests a second for each URL, on 8 connections: the best of some rounds, in which they take turns."""
    return [max(rates) for rates in zip(*([_rate(url, seconds) for url in urls] for _ in range(rounds)), strict=True)]


def _rate(url: str, seconds: int) -> float:
    report = subprocess.check_output(["wrk", "-t1", "-c8", f"-d{seconds}s", url], text=True)
    if re.search("Non-2xx|Socket errors", report):
        raise RuntimeError(f"Some requests failed:\n{report}")
    return float(report.partition("Requests/sec:")[2].split()[0])

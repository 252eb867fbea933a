"""Compiles the programs, times processes and prints comparisons, for run, warmup and applications."""
import contextlib
import hashlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections import namedtuple
from pathlib import Path
from statistics import geometric_mean, median
from string import ascii_uppercase

STARTUP_RUNS_FACTOR = 5  # start-up runs are short and noisy
ITERATION = re.compile(rb"^iter ([1-9]\d*) ", re.M)
Sample = namedtuple("Sample", "ms rss_mb")


class Failure(Exception):
    """A program crashed, timed out or gave the wrong output."""


def find_jdk_tool(name):
    """Return the command called name of the JDK that gvm runs on."""
    home = os.environ.get("JAVA_HOME")
    return str(Path(home, "bin", name)) if home else name


def compile_sources(sources):
    """Return a directory with the classes of sources, cached by their content."""
    digest = hashlib.sha256(b"\0".join(s.read_bytes() for s in sources)).hexdigest()
    cache = Path(tempfile.gettempdir(), f"gvm-bench-{os.getuid()}")
    cache.mkdir(mode=0o700, exist_ok=True)
    classes = cache / digest[:16]
    if not classes.is_dir():
        with tempfile.TemporaryDirectory(dir=cache) as temporary_directory:
            built = Path(temporary_directory, "classes")
            subprocess.run([find_jdk_tool("javac"), "--release", "17", "-d", built, *sources], check=True)
            if not classes.is_dir():  # a concurrent run may have created it
                built.rename(classes)
    return classes


def compile_suite(root, suite):
    return compile_sources([root / "Harness.java", *sorted((root / suite).glob("*.java"))])


def kill_group(pid):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


def time_process(command, arguments, timeout, working_directory=None):
    """Run one process; return its stdout and a Sample of its wall time and peak RSS."""
    words = shlex.split(command)
    if "/" in words[0]:  # the path is relative to the current directory, not to working_directory
        words[0] = os.path.abspath(words[0])
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(words + arguments, cwd=working_directory, stdin=subprocess.DEVNULL,
                                     stdout=out, stderr=err, start_new_session=True)
        except OSError as error:
            raise Failure(f"`{command}` did not start: {error.strerror}") from None
        watchdog = threading.Timer(timeout, kill_group, [child.pid])
        try:
            watchdog.start()
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
        except KeyboardInterrupt:
            kill_group(child.pid)
            raise
        finally:
            watchdog.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if seconds >= timeout:
            raise Failure(f"`{command}` timed out after {timeout:g} s")
        if child.returncode:
            reason = err.readline(200).decode(errors="replace").strip()
            raise Failure(f"`{command}` exited with {child.returncode} {reason}")
        return out.read(), Sample(seconds * 1e3, usage.ru_maxrss / 1024)


def extract_peak_time(command, output, sample):
    """Return output without its iteration times, and sample with the median time of the last half of the iterations."""
    times = [int(ns) / 1e6 for ns in ITERATION.findall(output)]
    if not times:
        raise Failure(f"`{command}` printed no iterations")
    return ITERATION.sub(b"iter ", output), sample._replace(ms=median(times[len(times) // 2:]))


def measure_alternately(commands, run_once, run_count, untimed_count=0):
    """Call run_once(command) for each command in turn, and return the median Sample of each.

    run_once returns an output and a Sample. All outputs must be equal. The first untimed_count rounds are discarded.
    """
    samples = [[] for _ in commands]
    expected = None
    for _ in range(untimed_count + run_count):
        for command, command_samples in zip(commands, samples):
            output, sample = run_once(command)
            if expected is None:
                expected = output
            if output != expected:
                raise Failure(f"output of `{command}` differs from `{commands[0]}`")
            command_samples.append(sample)
    return [Sample(*map(median, zip(*command_samples[untimed_count:]))) for command_samples in samples]


def add_common_arguments(parser):
    add = parser.add_argument
    add("--vm", required=True, help="command and flags of the VM under test")
    add("--peer", action="append", help="VM to compare with; may be repeated (default: the JDK's java)")
    add("--runs", type=int, default=3, help=f"processes per VM, times {STARTUP_RUNS_FACTOR} for start-up (default: 3)")
    add("--timeout", type=float, default=120, help="seconds per process (default: 120)")


def parse_common_arguments(parser):
    args = parser.parse_intermixed_args()
    args.peer = args.peer or [shlex.quote(find_jdk_tool("java"))]
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    return args


def print_comparison(programs, measure, vm, peers, unrated=()):
    """Print a row for each (suite, name) in programs; return each suite's mean ratio, or None if a program failed.

    measure(suite, name, commands) returns a Sample for each command. A ratio is the fastest peer's time over vm's.
    """
    columns = dict(zip(ascii_uppercase, [*peers, *unrated]))
    for letter, command in columns.items():
        print(f"{letter} = {command}")
    headings = "".join(f"{name + ' ms':>10}" for name in ["vm", *columns])
    print(f"{'program':28}{headings}{'ratio':>8}{'vm MB':>8}{'peer MB':>9}")
    ratios = {suite: [] for suite, _ in programs}
    for suite, name in programs:
        try:
            *others, own = measure(suite, name, [*peers, *unrated, vm])
            peer = min(others[:len(peers)])
            ratio = peer.ms / own.ms
            times = "".join(f"{sample.ms:10.2f}" for sample in [own, *others])
            row = f"{times}{ratio:8.3f}{own.rss_mb:8.0f}{peer.rss_mb:9.0f}"
        except Failure as failure:
            ratio, row = None, f"FAILED: {failure}"
        ratios[suite].append(ratio)
        print(f"{suite + '/' + name:28}{row}", flush=True)
    means = {suite: None if None in r else geometric_mean(r) for suite, r in ratios.items()}
    print("geomean", *(f"{s}=FAILED" if m is None else f"{s}={m:.3f}" for s, m in means.items()))
    return means

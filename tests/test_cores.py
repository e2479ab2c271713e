"""Work on several cores. Each case is a script with no main guard, run in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import family

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)
JOBS = """
import os, time
from srmdrill.base.errors import BankError
inherited = False
def square(x): return x * x, os.getpid(), inherited
def fail(key): raise BankError("t/q.toml", key, "it fails.")
def hang(x): os.write(1, b"begun\\n"); time.sleep(600)
"""
STARTS = {
    "one core": "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
    "fork": "",
    "spawn": "threading.Thread(target=time.sleep, args=[600], daemon=True).start()",
}
either_method = pytest.mark.parametrize("start", ["fork", "spawn"])


def script(start, code):
    Path("jobs.py").write_text(JOBS)
    imports = "import jobs, os, threading, time\nfrom srmdrill.base import cores"
    Path("script.py").write_text(f"{imports}\n{STARTS[start]}\njobs.inherited = True\n{code}")
    return [sys.executable, "script.py"]


def printed(start, code):
    done = subprocess.run(script(start, code), text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@either_method
def test_results_come_in_order_from_other_processes_and_the_script_runs_once(start):
    code = """
print("begun", flush=True)
found = cores.parallel_map(jobs.square, range(4), seconds=60)
print([(x, pid == os.getpid(), forked) for x, pid, forked in found])
import __main__; print(__main__.found is found)
"""
    expected = [(x, False, start == "fork") for x in (0, 1, 4, 9)]
    assert printed(start, code) == f"begun\n{expected}\nTrue\n"


@pytest.mark.parametrize(("start", "seconds"), [("fork", 0.1), ("spawn", 1), ("one core", 60)])
def test_no_process_is_started_that_would_save_no_time(start, seconds):
    found = f"cores.parallel_map(jobs.square, range(4), seconds={seconds})"
    assert printed(start, f"print({{x[1] for x in {found}}} == {{os.getpid()}})") == "True\n"


@either_method
def test_a_fault_in_a_bank_arrives_whole(start):
    code = """
try: [*cores.parallel_map(jobs.fail, "ab", seconds=60)]
except jobs.BankError as error: print(error.key, error)
"""
    assert printed(start, code) == "a t/q.toml: a: it fails.\n"


@either_method
def test_workers_end_when_the_parent_is_killed(start):
    command = script(start, "[*cores.parallel_map(jobs.hang, range(2), seconds=60)]")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.read(12) == b"begun\n" * 2
        parent.send_signal(signal.SIGKILL)
        assert parent.communicate(timeout=60)[0] == b""  # The pipe closes with its last writer.


@pytest.mark.parametrize(
    "command",
    [
        "worksheet forward/to-size cluster --versions 9 --seed 1 -o {}",
        "worksheet knn --exam -n 9 --versions 5 --format md --seed 1 -o {}",
        "export moodle forward/to-size cluster/dendrogram --variants 3 --seed 1 -o {}/pool.xml",
    ],
)
def test_the_output_is_the_same_on_one_core_and_by_either_start_method(command):
    written = []
    for start, folder in zip(STARTS, "abc", strict=True):
        code = f"""
from srmdrill.cli import main
cores.WORTHWHILE_SECONDS.update(fork=0, spawn=0)
main({command.format(folder).split()})
"""
        printed(start, code)
        written.append({path.name: path.read_bytes() for path in Path(folder).iterdir()})
    assert written[0] and written[0] == written[1] == written[2]


def test_a_check_finds_the_same_faults_by_either_start_method():
    for name in "ab":
        family('parameters.n = { from = 1, to = 9 }\nsteps.answer = "n"', "{{ m }}", id=f"t/{name}")
    code = """
import srmdrill
cores.WORTHWHILE_SECONDS.update(fork=0, spawn=0)
print(*srmdrill.check_bank(srmdrill.load_bank("bank")), sep="\\n")
"""
    (faults,) = {printed(start, code) for start in STARTS}
    assert "t/a.toml: prompt" in faults and "t/b.toml: prompt" in faults

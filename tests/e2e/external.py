"""rectify.external: the exchange of files, trust, failures and cancellation."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from harness import KEDGE, cases, kedge, main, patient, refusal, run, test, write
from matrices import noisy, pipeline, relative_error, written

C = noisy(1)


def external(script, *arguments, options="", topics=None):
    """A pipeline whose rectifier is a Python script in the pipeline's folder."""
    write("script.py", "import sys\nimport numpy as np\n" + script)
    command = json.dumps([sys.executable, "script.py", *arguments])
    rectify = f"rectify: {{use: rectify.external, command: {command}{options}}}"
    return pipeline(C, topics, rectify, "write: {use: write.npy}")


@test
def the_files_follow_the_arguments_and_are_removed():
    script = (
        "np.save(sys.argv[2], 2 * np.load(sys.argv[1])); print(sys.argv[1], file=open('at', 'w'))"
    )
    assert relative_error(written(run(external(script), "--trust")), 2 * C) < 1e-6
    assert not Path(Path("at").read_text().strip()).parent.exists()


@test
def placeholders_are_filled_in_and_a_factor_is_read():
    script = "np.save(sys.argv[1][6:], np.load(sys.argv[3])[:, : int(sys.argv[2])])"
    text = external(
        script, "--out={output}", "{topics}", "{input}", options=", as: lowrank", topics=3
    )
    assert relative_error(written(run(text, "--trust")), C[:, :3] @ C[:, :3].T) < 1e-6


@test
def it_runs_beside_the_pipeline_file_every_time_and_without_a_shell():
    script = "print(sys.argv[1], file=open('log', 'a')); np.save(sys.argv[3], np.load(sys.argv[2]))"
    path = write("pipeline.yaml", external(script, "a b; echo * > c")).resolve()
    os.mkdir("elsewhere")
    for _ in range(2):
        kedge("run", path, "--trust", cwd="elsewhere")
    assert Path("log").read_text() == "a b; echo * > c\n" * 2


@test
def it_needs_trust():
    assert "--trust" in refusal(external("open('ran', 'w')"), status=2)
    assert not Path("ran").exists()


@cases(
    ("an exit status", "sys.exit('x' * 200000 + 'no \\x1b[2Jluck')", "no �[2Jluck"),
    ("a signal", "import os; os.kill(os.getpid(), 15)", "ended by signal 15"),
    ("no result", "pass", "wrote no result"),
    ("no array", "open(sys.argv[2], 'w').write('text')", "output.npy"),
    ("a factor", "np.save(sys.argv[2], np.ones((60, 2)))", "set as: lowrank"),
    ("another size", "np.save(sys.argv[2], np.eye(5))", "60"),
    ("NaN", "np.save(sys.argv[2], np.full((60, 60), np.nan))", "finite"),
)
def a_failure_is_explained(_, script, message):
    assert message in refusal(external(script), "--trust")


@test
def a_command_that_cannot_start_is_explained():
    shell_line = "rectify: {use: rectify.external, command: python3 script.py}"
    assert "not a shell line" in refusal(pipeline(np.eye(3), None, shell_line), "--trust")
    assert "set topics" in refusal(external("pass", "{topics}"), "--trust")
    empty = "rectify: {use: rectify.external, command: []}"
    assert "command is empty" in refusal(pipeline(np.eye(3), None, empty), "--trust")


@test
def it_can_run_in_another_folder_and_what_it_prints_is_shown():
    script = "np.save(sys.argv[2], np.load(sys.argv[1])); print('all is well')"
    path = write("pipeline.yaml", external(script, options=", folder: scripts"))
    os.renames("script.py", "scripts/script.py")
    assert "all is well" in kedge("run", path, "--trust").stderr


LINGERING = """
import fcntl, os, time
fcntl.flock(os.open("alive", os.O_CREAT), fcntl.LOCK_EX)
os.symlink(str(os.getpid()), "pid")
time.sleep(120)
os.mkdir("survived")
"""


def signal_during_the_command(number):
    command = [KEDGE, "run", write("pipeline.yaml", external(LINGERING)), "--trust"]
    environment = patient(TMPDIR=os.getcwd())
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment) as process:
        while process.poll() is None and not Path("pid").is_symlink():
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(timeout=60) != 0


@test
def an_interrupt_ends_the_command():
    signal_during_the_command(signal.SIGINT)
    assert not Path("/proc", os.readlink("pid")).exists()


@test
def the_command_does_not_outlive_a_kedge_that_cannot_unwind():
    signal_during_the_command(signal.SIGKILL)
    with open("alive") as alive:
        fcntl.flock(alive, fcntl.LOCK_EX)  # waits for its end
    assert not Path("survived").exists()


main()

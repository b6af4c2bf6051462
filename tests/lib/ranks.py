"""Running kedge under mpirun, on this machine alone."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, KEDGE, Skip, write

ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "ASAN_OPTIONS": "detect_leaks=0",  # MPI leaks
}


def mpi_environment():
    """The environment in which MPI stays on this machine. Skips the test without MPI."""
    if not (shutil.which("mpirun") and (BUILD / "core/mpi/.libs/mpi.so").exists()):
        raise Skip("needs MPI")
    # By default all jobs share one folder, which one that ends removes under one that starts.
    return {**ENVIRONMENT, "OMPI_MCA_orte_tmpdir_base": str(Path.cwd().parent)}


def launcher(ranks):
    """The start of a command that runs kedge as `ranks` processes."""
    settings = [f"{name}={value}" for name, value in mpi_environment().items()]
    return ["env", *settings, "mpirun", "-n", str(ranks), str(KEDGE)]


def kedge_ranks(ranks, *arguments, status=0, env=None):
    """As harness.kedge(), under mpirun. The arguments must include --distribute."""
    command = [*launcher(ranks), *map(str, arguments)]
    options = {"stdin": subprocess.DEVNULL, "env": {**os.environ, **(env or {})}}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
    assert result.returncode == status, f"{command} exited {result.returncode}\n{result.stderr}"
    return result


def run_ranks(ranks, pipeline, *arguments, distribute="documents", out="ranks", status=0):
    """As harness.run(), under mpirun."""
    flags = "--distribute", distribute, "--out", out, *arguments
    kedge_ranks(ranks, "run", write("pipeline.yaml", pipeline), *flags, status=status)
    return Path(out)

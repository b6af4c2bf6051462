"""The choice of kernels, as `kedge --version` shows it, and the agreement of their results."""

import os
import shlex
import subprocess
from pathlib import Path

from harness import Skip, kedge, main, test, write
from matrices import by_anchor, total_variation

# OpenBLAS's answer on a processor that it does not know.
FALLBACK = """
#include <stdlib.h>
const char *openblas_get_corename(void)
{
    return getenv("OPENBLAS_CORETYPE") ? getenv("OPENBLAS_CORETYPE") : "Prescott";
}
"""


def version(**env):
    return kedge("--version", env=env).stdout


def require_avx2():
    if not {"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()):
        raise Skip("needs a processor with AVX2")


@test
def the_portable_kernels_can_be_forced():
    assert "vector kernels: portable" in version(KEDGE_KERNELS="portable")
    require_avx2()
    assert "vector kernels: AVX2" in version(KEDGE_KERNELS="")


@test
def the_portable_kernels_find_the_same_topics():
    require_avx2()
    pipeline = """
params: {topics: 5}
stages:
  read: {use: read.synthetic}
  cooccur: {use: cooccur.lowrank}
  rectify: {use: rectify.enn}
  factor: {use: factor.law}
  refine: {use: refine.em, iterations: 5}
"""
    models = []
    for kernels in "avx2", "portable":
        kedge("run", write("p.yaml", pipeline), "--out", kernels, env={"KEDGE_KERNELS": kernels})
        models.append(by_anchor(Path(kernels, "runs/default/model")))
    (anchors, topics, _), (portable_anchors, portable_topics, _) = models
    assert portable_anchors == anchors
    assert total_variation(portable_topics, topics).max() < 1e-4


@test
def a_fallback_of_openblas_is_mended():
    require_avx2()
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run(
        [*compiler, "-shared", "-fPIC", write("fall.c", FALLBACK), "-o", "fall.so"], check=True
    )
    said = version(LD_PRELOAD="./fall.so", ASAN_OPTIONS="verify_asan_link_order=0")
    assert "BLAS kernels: Haswell" in said or "BLAS kernels: SkylakeX" in said, said


@test
def the_users_choice_of_kernels_stands():
    require_avx2()
    said = version(OPENBLAS_CORETYPE="Prescott")
    if "DYNAMIC_ARCH" not in said:
        raise Skip("needs an OpenBLAS that picks its kernels at run time")
    assert "BLAS kernels: Prescott" in said and "is faster with OPENBLAS_CORETYPE=" in said


main()

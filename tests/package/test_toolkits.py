"""What make does with the toolkits and GPUs that people have. Scripts stand in for those."""

import os
import subprocess

import pytest

NVCC = """#!/bin/sh
case $1 in
--version) echo "Cuda compilation tools, release {release}, V{release}.89" ;;
--list-gpu-arch) printf 'compute_%s\\n' 50 70 75 80 86 89 90 120 100 ;;
--dryrun) echo '#$ INCLUDES="-I{include}"'; echo '#$ LIBRARIES= -L{lib}/stubs "-L{lib}"' ;;
esac
"""


@pytest.fixture
def make(root, tmp_path):
    def make(*words, release="12.4", gpus="", include="/usr/include"):
        (tmp_path / "lib/stubs").mkdir(parents=True, exist_ok=True)
        nvcc = NVCC.format(release=release, include=include, lib=tmp_path / "lib")
        for name, script in (("nvcc", nvcc), ("nvidia-smi", f"#!/bin/sh\nprintf '{gpus}'\n")):
            (tmp_path / name).write_text(script)
            (tmp_path / name).chmod(0o755)
        path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return subprocess.run(["make", *words], cwd=root, env=path, capture_output=True, text=True)

    return make


def test_an_old_toolkit_gives_a_cpu_build_and_says_why(make):
    result = make("print-CUDA", release="11.8")
    assert result.stdout.split() == ["0"]
    assert "11.8" in result.stderr and "12.0 or later" in result.stderr
    insisted = make("CUDA=1", release="11.8")
    assert insisted.returncode != 0 and "12.0 or later" in insisted.stderr


@pytest.mark.parametrize(
    ("words", "gpus", "codes"),
    [
        ([], "", "compute_75"),
        ([], "8.6\\n8.6\\n9.0\\n", "sm_86 sm_90 compute_75"),
        ([], "6.1\\n13.0\\n", "compute_75"),
        (["ARCH=89"], "9.0\\n", "sm_89 compute_89"),
        (["ARCH=all"], "9.0\\n", "sm_75 sm_80 sm_90 sm_100 sm_120 compute_75 compute_120"),
    ],
)
def test_code_is_for_the_gpus_at_hand_unless_arch_says(make, words, gpus, codes):
    flags = make("print-GENCODE", *words, gpus=gpus).stdout.split()
    assert [flag.split("code=")[1] for flag in flags if "," in flag] == codes.split()


def test_the_toolkits_folders_are_those_that_nvcc_names(make, tmp_path):
    assert make("print-CUDA_INCLUDES").stdout.split() == []
    assert make("print-CUDA_INCLUDES", include=tmp_path).stdout.split() == [
        "-isystem",
        str(tmp_path),
    ]
    assert make("print-CUDA_LIBDIRS").stdout.split() == [str(tmp_path / "lib")]


def test_a_step_is_one_short_line_unless_v_is_set(make, tmp_path):
    def output(folder, *words):
        goal = f"{tmp_path / folder}/obj/src/core/error.c.o"
        return make("CUDA=0", f"BUILD={tmp_path / folder}", goal, *words).stdout

    assert output("quiet").split() == ["CC", "src/core/error.c"]
    assert "-ffp-contract=off" in output("loud", "V=1")

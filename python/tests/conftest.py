import os

import pytest

import trispawn


@pytest.fixture(scope="session")
def gpu():
    """Skips the test where there is no GPU, or fails it if TRISPAWN_REQUIRE_GPU is set."""
    if not trispawn.gpus():
        if os.environ.get("TRISPAWN_REQUIRE_GPU"):
            pytest.fail("there is no GPU")
        pytest.skip("there is no GPU")


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda":
        request.getfixturevalue("gpu")
    return request.param

"""Each test that takes `device` runs on the CPU, and on the GPU if there is one."""

import os

import pytest

import vyre


@pytest.fixture(scope="session")
def gpu():
    found = vyre.Device("auto")
    if found == "cpu":
        (pytest.fail if os.environ.get("VYRE_REQUIRE_GPU") == "1" else pytest.skip)("no GPU")
    return found


@pytest.fixture(scope="session", params=["cpu", "gpu"])
def device(request):
    return vyre.Device("cpu") if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture
def cutting_device(device):
    """One that cuts even a short text into pieces."""
    own = vyre.Device(device.name)
    own._piece_bytes = 23
    return own

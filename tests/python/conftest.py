import os

import pytest

import tilewright


@pytest.fixture(autouse=True, scope="session")
def default_device():
    tilewright.set_device(os.environ.get("TILEWRIGHT_TEST_DEVICE", "cpu"))


@pytest.fixture(params=["host", "device"])
def place(request):
    """Leaves a NumPy array where it is, or copies it to the device."""
    return tilewright.to_device if request.param == "device" else lambda array: array

"""devices, configure, explain, dump and tune."""

import signal

import numpy as np
import pytest
import tqdm
from support import PLAIN, assert_same, integers, matmul

import tilewright

A = integers(8, 8)


@pytest.fixture
def tuning_file(tmp_path):
    tilewright.configure(tuning_file=tmp_path / "tuning.txt")
    yield tmp_path / "tuning.txt"
    tilewright.configure()


def test_a_device_is_named_in_several_ways():
    queue = tilewright.queue_of()
    index = tilewright.devices().index(queue.device)
    for name in (index, queue.device, queue.device.name.upper(), queue):
        assert tilewright.queue_of(name) is queue


def test_configure_refuses_a_wrong_option_and_logs_warnings(tuning_file, caplog):
    with pytest.raises(TypeError, match="'cache'.*cache_dir"):
        tilewright.configure(cache="here")
    assert tilewright.cache_stats() == (0, 0, 0, 0)
    assert f"{tuning_file} does not exist" in caplog.text


def test_a_target_gets_its_own_kernel():
    a = np.empty((4096, 4096), np.float16)
    found = tilewright.explain(a, a.T, target="h100")
    assert "tile=wgmma" in found.config and "tile=wgmma" in str(found)
    assert found.config in [config for _, config in found.candidates]
    source = tilewright.dump(a, a.T, target="h100")
    assert found.config in source and "B f16 col" in source
    with pytest.raises(ValueError, match="h101.*h100"):
        tilewright.dump(a, a, target="h101")


def test_explain_compiles_the_kernel_of_the_call(tuning_file):
    def lookups():
        stats = tilewright.cache_stats()
        return stats.misses + stats.disk_hits

    found = tilewright.explain(A, A, config=PLAIN)
    assert lookups() == 1
    assert found.device == tilewright.queue_of().device.name
    assert found.config in tilewright.dump(A, A, config=PLAIN)
    assert_same(matmul(A, A), A @ A)
    assert lookups() == 1


def test_tune_draws_a_bar_and_later_calls_use_its_result(tuning_file, capsys):
    tuned = tilewright.tune(A, A, seconds=0.01)
    assert "1 timed" in capsys.readouterr().err
    assert tuned.saved and 0 < tuned.best_seconds <= tuned.default_seconds
    assert tuned.best_config in tuning_file.read_text()
    assert "tuning file" in tilewright.explain(A, A).reason


def test_ctrl_c_ends_tuning_and_keeps_the_best(tuning_file, monkeypatch):
    monkeypatch.setattr(tqdm.tqdm, "set_postfix_str", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        tilewright.tune(A, A, seconds=3600, progress=False)
    assert "8x8x8" in tuning_file.read_text()

import pytest

from opconform.adapter import BadOption, NotRun, NvidiaGpu, Unusable, nvidia
from support.cuda_driver import GIB, ILLEGAL_ADDRESS, Driver


def gpu(missing=(), **options):
    return NvidiaGpu({**NvidiaGpu.defaults, **options}, missing)


def test_the_chosen_device_is_made_current_and_described(monkeypatch):
    driver = Driver(monkeypatch, names=("First", "Second"))
    chosen = gpu(device=1)
    assert (chosen.name, driver.device) == ("Second", 1)
    wanted = {"compute capability": "8.9", "device memory": "24576 MiB", "driver's CUDA": "13.2"}
    assert wanted.items() <= chosen.details.items()


def test_a_missing_package_and_a_missing_driver_are_both_named(monkeypatch):
    def absent(name):
        raise OSError(name)

    monkeypatch.setattr(nvidia, "_library", absent)
    with pytest.raises(Unusable, match=r"^no package\nthere is no NVIDIA driver \(libcuda"):
        gpu(["no package"])


@pytest.mark.parametrize(
    ("machine", "options", "words"),
    [
        ({"init": 100}, {}, "sees no GPU. CUDA_VISIBLE_DEVICES is '7'"),
        ({"names": ()}, {}, "sees no GPU"),
        ({"init": 34}, {}, "the toolkit's stub"),
        ({"init": 803}, {}, "does not work: cuInit failed with CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"),
        ({}, {"device": 1}, "no device 1: the driver sees 1"),
        ({"free": GIB}, {}, "1024 MiB free, and a worker may need 1536"),
    ],
)
def test_each_cause_has_its_own_message(monkeypatch, machine, options, words):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "7")
    Driver(monkeypatch, **machine)
    with pytest.raises(Unusable, match=words):
        gpu(**options)


@pytest.mark.parametrize("options", [{"device": -1}, {"memory": 2}])
def test_senseless_options_are_refused(options):
    with pytest.raises(BadOption):
        gpu(**options)


@pytest.mark.parametrize(("free", "memory", "workers"), [(2, 2048, 1), (24, 2048, 3), (24, 6144, 1), (140, 2048, 8)])
def test_workers_fit_the_free_memory(monkeypatch, free, memory, workers):
    Driver(monkeypatch, free=free * GIB)
    assert gpu(memory=memory).max_workers == workers


def test_a_sticky_error_makes_it_unhealthy(monkeypatch):
    driver = Driver(monkeypatch)
    device = gpu()
    assert device.healthy()
    driver.sticky = ILLEGAL_ADDRESS
    assert not device.healthy()


@pytest.mark.parametrize(
    ("words", "reported"),
    [
        ("deserialize_cuda_engine failed: Error Code 2: OutOfMemory (Requested size was 9 bytes.)", NotRun),
        ("Available memory of 8 is smaller than requested bytes of 9", NotRun),
        ("CUBLAS failure 3: CUBLAS_STATUS_ALLOC_FAILED", NotRun),
        ("CUDNN failure 4004: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", NotRun),
        ("CUDA error: out of memory", NotRun),
        ("CUDA error: an illegal memory access was encountered", RuntimeError),
    ],
)
def test_a_full_device_is_not_the_runtimes_fault(words, reported):
    def fail(_):
        raise RuntimeError(words)

    with pytest.raises(reported):
        NvidiaGpu.within_memory(fail, None)
    runner = NvidiaGpu.within_memory(lambda _: fail, None)
    for _ in range(2):
        with pytest.raises(reported):
            runner({})

"""Providers other than the CPU's. Each case must be shown to have run on the provider, and nowhere else."""

import importlib
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import onnxruntime

from opconform.adapter import (
    Array,
    BadOption,
    Environment,
    NotAttempted,
    NotRun,
    Program,
    Runner,
    Unsupported,
    Unusable,
)

from .adapter import OnnxRuntimeCpu, runner

# y = Relu(x) on one float32, at opset 13. Written out, because a worker may lack the onnx package.
PROBE = (
    b'\x08\x07:3\n\x0c\n\x01x\x12\x01y"\x04Relu\x12\x01gZ\x0f\n\x01x\x12\n\n\x08\x08\x01\x12\x04\n\x02\x08\x01'
    b"b\x0f\n\x01y\x12\n\n\x08\x08\x01\x12\x04\n\x02\x08\x01B\x04\n\x00\x10\r"
)
_COPIES = ("MemcpyFromHost", "MemcpyToHost")


def _parse_settings(text: str) -> dict[str, str]:
    pairs = [pair.partition(":") for pair in text.split("+") if pair.strip()]
    if not all(key.strip() and colon for key, colon, _ in pairs):
        raise BadOption(f"write the option 'settings' as KEY:VALUE+KEY:VALUE, not '{text}'")
    return {key.strip(): value.strip() for key, _, value in pairs}


def _register(plugin: str) -> tuple[str, list[Any]]:
    """The path of a plugin's library, and the devices that it adds. `plugin` is that path, or a package."""
    is_path = "/" in plugin or plugin.endswith((".so", ".dylib"))
    path = Path(plugin if is_path else importlib.import_module(plugin.replace("-", "_")).get_library_path())
    if not hasattr(onnxruntime, "register_execution_provider_library"):
        raise Unusable(f"ONNX Runtime {onnxruntime.__version__} takes no plugins. Use: pip install -U onnxruntime")
    if not (path := path.expanduser().resolve()).is_file():
        raise Unusable(f"there is no plugin library at {path}")
    known = {device.ep_name for device in onnxruntime.get_ep_devices()}
    onnxruntime.register_execution_provider_library("opconform", str(path))
    return str(path), [device for device in onnxruntime.get_ep_devices() if device.ep_name not in known]


class OnProvider(OnnxRuntimeCpu):
    """A subclass chooses the provider, and then calls `start`."""

    defaults: ClassVar = {**OnnxRuntimeCpu.defaults, "settings": ""}
    max_workers: int | None = 1  # how much memory a strange device has is not known
    local_settings: Mapping[str, str] = {}
    """Provider settings that differ from worker to worker, and so are not recorded."""

    def start(self, provider: str, settings: Mapping[str, str], plugin_device: Any = None) -> None:
        """A provider that cannot start raises what a missing kernel does, so one float32 op tells them apart."""
        self.provider, self._plugin_device = provider, plugin_device
        self.provider_settings = {**settings, **_parse_settings(self.options["settings"])}
        # A worker ends by being killed, so nothing may be left in this file's place between cases.
        self._profile_prefix = str(Path(tempfile.gettempdir()) / f"opconform-profile-{os.getpid()}")
        try:
            # It is kept, because a provider may tear down its costly shared state with its last session.
            self._first_session = self.probe(PROBE, (1,))
        except Exception as error:
            raise Unusable(f"{provider} cannot run a float32 Relu: {error}") from None

    def healthy(self) -> bool:
        try:
            self.probe(PROBE, (1,))
        except Exception:
            return False
        return True

    def session(self, model: bytes | str, threads: int) -> Any:
        settings = self.settings(threads)
        settings.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        settings.enable_profiling, settings.profile_file_prefix = True, self._profile_prefix
        providers = None
        if self._plugin_device is None:
            providers = [(self.provider, {**self.local_settings, **self.provider_settings})]
        else:
            settings.add_provider_for_devices([self._plugin_device], self.provider_settings)
        try:
            session = onnxruntime.InferenceSession(
                model, settings, providers=providers, enable_fallback=0, disabled_optimizers=self.disabled_optimizers
            )
        except Exception:
            self._remove_profiles()
            raise
        session.disable_fallback()
        if (chosen := session.get_providers()[0]) != self.provider:
            self._remove_profiles()
            raise NotRun(f"the session was given {chosen} in place of {self.provider}")
        return session

    def compile(self, program: Program) -> Runner:
        session = self.load(program)
        return self._proven(session, runner(session, program))

    def probe(self, model: bytes, shape: tuple[int, ...]) -> Any:
        """Runs a model whose one input is a float32 `x`, and returns its session."""
        session = self.session(model, 1)
        self._proven(session, lambda inputs: session.run(None, inputs))({"x": np.zeros(shape, np.float32)})
        return session

    def _proven(self, session: Any, run: Runner) -> Runner:
        """Nodes are placed when the session is made, so the first run's profile speaks for all runs."""
        proven = False

        def run_and_prove(inputs: dict[str, Array]) -> Sequence[Any]:
            nonlocal proven
            if proven:
                return run(inputs)
            try:
                outputs = run(inputs)
                self._check_placement(json.loads(Path(session.end_profiling()).read_bytes()))
            finally:
                self._remove_profiles()
            proven = True
            return outputs

        return run_and_prove

    def _check_placement(self, events: Sequence[Mapping[str, Any]]) -> None:
        nodes = [event["args"] for event in events if "provider" in event.get("args", {})]
        for node in nodes:
            if node["provider"] != self.provider:
                raise Unsupported(f"{node['op_name']} ran on {node['provider']}, not on {self.provider}")
        if all(node["op_name"] in _COPIES for node in nodes):
            # The probe has shown that profiles work, and running again would change nothing.
            raise NotAttempted(f"ONNX Runtime folded or removed every op, so none reached {self.provider}")

    def _remove_profiles(self) -> None:
        prefix = Path(self._profile_prefix)
        for file in prefix.parent.glob(f"{prefix.name}_*.json"):
            file.unlink()

    def describe(self, device: str, details: Mapping[str, str]) -> Environment:
        settings = ", ".join(f"{key}={value}" for key, value in self.provider_settings.items())
        details = {"provider": self.provider, "provider settings": settings or "none", **details}
        return Environment("onnxruntime", onnxruntime.__version__, device, details)


class _Chosen(OnProvider):
    defaults: ClassVar = {**OnProvider.defaults, "device": 0}
    without_device: ClassVar[str] = "Check the provider's driver."
    _device_name = "the provider's default device"
    _details: Mapping[str, str] = {}

    def start_plugin(self, plugin: str, provider: str = "") -> None:
        path, devices = _register(plugin)
        devices = [device for device in devices if provider.lower() in device.ep_name.lower()]
        if not devices:
            raise Unusable(f"the plugin {Path(path).name} offers no {provider or 'device'} here. {self.without_device}")
        if not 0 <= (index := self.options["device"]) < len(devices):
            raise Unusable(f"there is no device {index}: the plugin offers {len(devices)}, numbered from 0.")
        chosen = devices[index]
        hardware = chosen.device
        kind = "software device on the CPU" if hardware.type.name == "CPU" else hardware.type.name
        named = hardware.metadata.get("Description") or f"{hardware.vendor} {hardware.device_id:#06x}"
        self._device_name = kind if hardware.type.name == "CPU" else f"{named} {kind}"
        self._details = {"plugin version": chosen.ep_metadata.get("version", "unknown"), **hardware.metadata}
        self.start(chosen.ep_name, {}, chosen)

    def environment(self) -> Environment:
        return self.describe(self._device_name, self._details)


class OnnxRuntimeProvider(_Chosen):
    defaults: ClassVar = {**_Chosen.defaults, "provider": "", "plugin": ""}

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        if options["plugin"]:
            self.start_plugin(options["plugin"], options["provider"])
            return
        others = [name for name in onnxruntime.get_available_providers() if name != "CPUExecutionProvider"]
        built_in = f"This build of ONNX Runtime has, beside the CPU's: {', '.join(others) or 'none'}."
        wanted = options["provider"].lower().removesuffix("executionprovider")
        if not wanted:
            raise Unusable(f"name one, as onnxruntime-provider,provider=NAME or ,plugin=PACKAGE. {built_in}")
        if wanted == "cpu":
            raise BadOption("the CPU provider is the backend onnxruntime-cpu")
        if options["device"]:
            raise BadOption("a built-in provider chooses its device by a setting, such as settings=device_id:1")
        provider = next((name for name in others if name.lower() == f"{wanted}executionprovider"), None)
        if provider is None:
            raise Unusable(f"there is no provider '{options['provider']}'. {built_in}")
        self.start(provider, {})


class OnnxRuntimeWebGpu(_Chosen):
    without_device = (
        "Install a Vulkan driver for your GPU. For software Vulkan, point VK_ICD_FILENAMES at Mesa's lavapipe "
        "and set ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER=1."
    )

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.start_plugin("onnxruntime_ep_webgpu")

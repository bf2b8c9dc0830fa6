"""Imports OpenVINO, unless its telemetry package is installed too."""

from importlib.util import find_spec
from typing import Any


def load_openvino() -> Any:  # noqa: ANN401
    if find_spec("openvino_telemetry"):
        raise SystemExit(
            "openvino-telemetry is installed, and would report this run."
            " Remove it with: pip uninstall openvino-telemetry"
        )
    import openvino

    return openvino

"""Settings, errors, and the database and gRPC plumbing that every service shares."""

import os

# ONNX Runtime and the hub's client report to their makers unless these are set when they load. Every process of ours
# imports this package before either of them, and its children inherit the setting.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

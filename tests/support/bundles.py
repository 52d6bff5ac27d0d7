"""Takes a certificate's bundle apart and puts it together again, signed or not."""

import base64
import hashlib
import json
import zipfile

import numpy as np

from support.commands import ROOT

ACME = ROOT / "examples/acme/src/acme_npu"
FROZEN = ROOT / "tests/frozen/certificate-1"
ENVELOPE = "statement.dsse.json"


class Bundle:
    def __init__(self, path):
        with zipfile.ZipFile(path) as source:
            self.files = {name: source.read(name) for name in source.namelist()}
        self.statement = json.loads(base64.b64decode(json.loads(self.files[ENVELOPE])["payload"]))
        self.certificate = self.statement["predicate"]

    def lines(self, name):
        return [json.loads(line) for line in self.files[name].splitlines()]

    def set_lines(self, name, lines):
        self.files[name] = "".join(json.dumps(line) + "\n" for line in lines).encode()

    def replace(self, name, old, new):
        assert old in self.files[name]
        self.files[name] = self.files[name].replace(old, new, 1)

    def _find_outputs(self, case):
        """All observations, the case's, its op's file, and where in that its tensors are."""
        lines, start, op = self.lines("observations.jsonl"), 0, case.partition("/")[0]
        for line in (line for line in lines if line["case"].startswith(f"{op}/")):
            size = sum(_bytes(tensor) for run in line.get("runs", []) for tensor in run["outputs"])
            if line["case"] == case:
                return lines, line, f"outputs/{op}.bin", slice(start, start + size)
            start += size
        raise KeyError(case)

    def change_outputs(self, case, change):
        """`change` takes the bytes of the case's tensors, and returns others."""
        _, _, name, place = self._find_outputs(case)
        data = self.files[name]
        self.files[name] = data[: place.start] + change(data[place]) + data[place.stop :]

    def take_outputs(self, case):
        """Removes a case's tensors, and returns all observations and the one that is the case's."""
        lines, line, _, _ = self._find_outputs(case)
        self.change_outputs(case, lambda _: b"")
        del line["runs"]
        return lines, line

    def sign(self, key):
        """As a dishonest vendor can: with the right key, and without opconform."""
        self.statement["subject"] = [
            {"name": name, "digest": {"sha256": hashlib.sha256(data).hexdigest()}, "annotations": {"size": len(data)}}
            for name, data in self.files.items()
            if name != ENVELOPE
        ]
        payload, kind = json.dumps(self.statement), "application/vnd.in-toto+json"
        signature = key.sign(f"DSSEv1 {len(kind)} {kind} {len(payload)} {payload}".encode())
        encoded = [base64.b64encode(part).decode() for part in (payload.encode(), signature)]
        envelope = {"payloadType": kind, "payload": encoded[0], "signatures": [{"sig": encoded[1]}]}
        self.files[ENVELOPE] = json.dumps(envelope).encode()

    def save(self, path):
        with zipfile.ZipFile(path, "w") as target:
            for name, data in self.files.items():
                target.writestr(name, data)
        return path


def _bytes(tensor):
    return int(np.prod(tensor["shape"])) * np.dtype(tensor["dtype"]).itemsize

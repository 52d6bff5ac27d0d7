"""The data of a run's page, as the page's own script unpacks it."""

import json
import shutil
import subprocess

import pytest

from opconform.reports.html import page_data
from opconform.reports.overview import Overview
from support.commands import ROOT

_PROGRAM = """
import { readFileSync } from "node:fs";
const packing = await import(process.argv[1]);
const { index: packed, errors, findings, ...chunks } = JSON.parse(readFileSync(0, "utf8"));
const index = packing.unpackIndex(packed);
const data = { index, errors: packing.unpackErrors(errors), findings: packing.unpackFindings(findings) };
for (const [chunk, name] of Object.keys(chunks).entries()) {
  const numbers = [...index.cases.keys()].slice(chunk * index.chunk, (chunk + 1) * index.chunk);
  data[name] = numbers.map(packing.unpackChunk(chunks[name], index, chunk));
}
console.log(JSON.stringify(data));
"""


def unpacked(run):
    """By the id of each block."""
    if not shutil.which("node"):
        pytest.skip("needs Node.js")
    blocks = ",".join(f'"{name}":{text}' for name, text in page_data(Overview(run)))
    script = (ROOT / "src/opconform/reports/web/scripts/packing.js").as_uri()
    command = ["node", "--input-type=module", "--eval", _PROGRAM, script]
    return json.loads(
        subprocess.run(command, input=f"{{{blocks}}}".encode(), stdout=subprocess.PIPE, check=True).stdout
    )

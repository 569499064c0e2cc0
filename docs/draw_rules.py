"""Draw docs/rulegraph.svg from the named inputs in rules/. It needs Graphviz's `dot`."""

import re
import subprocess
from pathlib import Path

HOME = Path(__file__).parents[1]
STYLE = """
graph [bgcolor=white, pad=0.1, ranksep=0.28, nodesep=0.35];
node [shape=box, style="rounded,filled", fillcolor=white, fontname="sans-serif", fontsize=11, height=0.3];
edge [color="#9aa5b1", arrowsize=0.6];
"""

if __name__ == "__main__":
    text, lines = "".join(path.read_text() for path in sorted(HOME.glob("rules/*.smk"))), []
    for kind, name, inputs in re.findall(r"^(rule|checkpoint) (\w+):(.*?)^    output:", text, re.M | re.S):
        lines += [f'{name} [fillcolor="#fdf0c4"];'] * (kind == "checkpoint")
        lines += [f"{source} -> {name};" for source in re.findall(r"read\(rules\.(\w+)", inputs)]
    graph = f"digraph rules {{ {STYLE} {' '.join(lines)} }}"
    subprocess.run(["dot", "-Tsvg", "-o", HOME / "docs/rulegraph.svg"], input=graph, text=True, check=True)

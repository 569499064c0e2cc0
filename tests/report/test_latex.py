import re
import shutil
import subprocess

import pytest

from labelgrove.report.escape import latex
from labelgrove.report.table import Table


def test_names_are_escaped_and_lone_greek_letters_are_symbols():
    assert latex("C# a_b $x$ 5% música") == r"C\# a\_b \$x\$ 5\% música"
    assert latex("[<b>]\n\\x--y") == r"{[}\textless{}b\textgreater{}{]} \textbackslash{}x-{}-y"
    assert latex("γ=2, α=1, ω, γάτα") == r"$\gamma$=2, $\alpha$=1, $\omega$, γάτα"


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not on PATH")
def test_every_table_compiles_and_can_be_referred_to(one_set, five_sets, own_study, awkward, tmp_path):
    # Every character up to Cyrillic, then punctuation and symbols.
    codes = [*range(1, 0x460), *range(0x2000, 0x2200), 0x1F600]
    rows = [["".join(map(chr, codes[start : start + 16]))] for start in range(0, len(codes), 16)]
    sources = [Table("Signs", ["Sign"], [row], name=f"signs-{i}").to_latex() for i, row in enumerate(rows)]
    reports = (one_set, five_sets, own_study, awkward)
    sources += [
        file.read_text(encoding="utf-8") for report in reports for file in report.glob("tables/*.tex")
    ]
    body = "\\clearpage\n".join(sources)
    document = (
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    labels = re.findall(r"\\newlabel\{(.*?)\}", (tmp_path / "all.aux").read_text(errors="replace"))
    assert len(labels) == len(sources)
    assert "tab:demo-synthetic-candidates-of-auto" in labels

"""Keep users' names as plain text in each output format."""

import re
import unicodedata
from collections.abc import Sequence

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After a row's closing \\, LaTeX would take a bare [ or * for that command's argument.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "−": r"$-$",
    }
)
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega"
)
_GREEK = {chr(ord("α") + place): name for place, name in enumerate(_GREEK_NAMES.split()) if name != "o"}
# pdfLaTeX knows these, but its default font encoding has no place for them.
_NEEDS_T1 = re.compile("[ĄąĘęĮįŲųǪǫÐðÞþĐđŊŋ«»\u2039\u203a„\u201a\u02db]")


def spreadsheet_safe(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would otherwise run it as a formula."""
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if runs else text


def one_line(text: str) -> str:
    """`text` with spaces for control characters, which XML forbids and terminals obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)


def listing(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def latex(text: str) -> str:
    """A Greek letter that stands alone is a symbol, and is set as mathematics."""
    text = re.sub("-(?=-)", "-{}", unicodedata.normalize("NFC", one_line(text)).translate(_LATEX))
    alone = rf"(?<![^\W\d_])[{''.join(_GREEK)}](?![^\W\d_])"
    return re.sub(alone, lambda letter: f"$\\{_GREEK[letter[0]]}$", text)


def latex_fallbacks(source: str) -> list[str]:
    """Lines with which pdfLaTeX prints the code of a character that it lacks, where it would else stop."""
    lines = [
        rf"\expandafter\providecommand\csname u8:\detokenize{{{sign}}}\endcsname{{[U+{ord(sign):04X}]}}"
        for sign in sorted(set(source))
        if not sign.isascii()
    ]
    if _NEEDS_T1.search(source):
        lines.append(r"\ifdefined\Umathchar\else\fontencoding{T1}\selectfont\fi")
    return lines


def slug(text: str) -> str:
    """A file name made of `text`'s letters and digits. It can be empty."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[:100]

"""The peers' pinned environments, each installed from PyPI on first use, and labelgrove's first release."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

WORK = Path(__file__).resolve().parent / ".work"
RELEASED = "9299fb8"  # the commit of release 0.1.0, which is taken from this checkout's history

_ARRAYS = "numpy==2.4.6 scipy==1.17.1"
_OLD_ARRAYS = "numpy==1.26.4 scipy==1.13.1"  # for the peers that predate NumPy 2
_SKLEARN = "scikit-learn==1.9.1 cloudpickle==3.1.3 joblib==1.6.0 narwhals==2.31.0 threadpoolctl==3.8.0"

# Each list is complete and installed without dependencies, which spares PECOS's unused PyTorch.
PINS = {
    "libmultilabel": f"""libmultilabel==0.10.0 {_OLD_ARRAYS} {_SKLEARN} cffi==2.1.1 donfig==0.8.1.post1
        liblinear-multicore==2.50.0 llvmlite==0.50.0 numba==0.68.1 pandas==3.0.6 psutil==7.2.2
        pycparser==3.12 python-dateutil==4.0.0 python-graphblas==2025.2.0 PyYAML==6.0.5
        sparsekmeans==0.3.1 suitesparse-graphblas==9.4.5.0 tqdm==4.70.2 tzdata==2026.6""",
    "napkinxc": f"napkinxc==0.7.2 {_OLD_ARRAYS}",
    "omikuji": f"omikuji==0.5.2 {_ARRAYS} cffi==2.1.1 pycparser==3.12",
    "pecos": f"libpecos==1.2.8 {_OLD_ARRAYS} {_SKLEARN}",
    "scikit-learn": f"{_ARRAYS} {_SKLEARN}",
    "scikit-multilearn": f"scikit-multilearn==0.2.0 {_OLD_ARRAYS} {_SKLEARN}",
}


def variables(environment: str | None) -> dict[str, str]:
    """The environment variables to run with. The first release takes the place of the installed package."""
    if environment != RELEASED:
        return dict(os.environ)
    if not (folder := WORK / RELEASED).exists():
        files = subprocess.check_output(["git", "archive", RELEASED], cwd=WORK.parents[1])
        with tarfile.open(fileobj=io.BytesIO(files)) as archive:
            archive.extractall(folder, filter="data")
    return os.environ | {"PYTHONPATH": str(folder / "workflow")}


def interpreter(environment: str | None) -> Path:
    """The Python of a peer's environment. None is the running one, which has labelgrove."""
    if environment in (None, RELEASED):
        return Path(sys.executable)
    folder = WORK / "environments" / environment
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    pins = "\n".join(PINS[environment].split())
    if not installed.exists() or installed.read_text() != pins:
        print(f"Installing {environment}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        subprocess.run([*pip, *pins.split()], check=True, stdout=sys.stderr)
        installed.write_text(pins)
    return python

# What jobs run in with `--sdm conda`. The keys hold these versions, so each one is pinned exactly.
# They are those of requirements.txt, from PyPI, since conda-forge's DuckDB and Polars are too old.
channels:
  - conda-forge
dependencies:
  - conda-forge::python=3.11
  - conda-forge::pip
  - pip:
      - annotated-types==0.9.0
      - backports-zstd==1.9.0
      - duckdb==2.0.1
      - filelock==4.7.0
      - jinja2==3.1.6
      - liac-arff==2.5.0
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - platformdirs==4.16.0
      - polars==2.2.0
      - pooch==1.9.0
      - pydantic==2.14.4
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - skops==0.16.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2

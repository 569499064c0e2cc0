"""The methods. `method.py` says what a method is, and `registry.py` lists them.

The Snakefile imports the classes that declare the methods, so these load no numerical library. The
algorithms that they call are in br.py, rakel.py, frakel.py and homer.py.
"""

"""One module for each rule of the workflow, with the functions that the rule's jobs call.

A function's arguments are all that it reads, so they also make up its key. The Snakefile imports these
modules, and must start quickly. They therefore import numerical libraries only inside their functions.
"""

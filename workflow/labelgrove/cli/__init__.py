"""The command line: thin over the workflow and the library."""

"""`python -m labelgrove.jobs DESCRIPTION THREADS` runs one job."""

import sys

from labelgrove.jobs import server

if __name__ == "__main__":
    status = server.delegate(sys.argv[1:])
    if status is None:
        from labelgrove.jobs.runner import run_job

        status = run_job(*sys.argv[1:])
    sys.exit(status)

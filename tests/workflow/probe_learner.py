"""A foreign learner that reports from inside a training job, and hangs or fails when it is asked to."""

import json
import os
import time
from pathlib import Path

from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info

from labelgrove.storage.atomic import staged


class Probe(DecisionTreeClassifier):
    def fit(self, X, y, **options):
        with staged(Path("probe.json")) as report:
            pools = [pool["num_threads"] for pool in threadpool_info()]
            report.write_text(json.dumps({"pid": os.getpid(), "pools": pools}))
        if os.environ.get("PROBE") == "hang":
            time.sleep(600)
        if os.environ.get("PROBE") == "fail":
            raise RuntimeError("the probe gave up")
        return super().fit(X, y, **options)

"""Run WEKA's J48 or SMO with their defaults. Needs a JDK, and Debian's weka package or WEKA 3.6 at $WEKA_JAR."""

import os
import subprocess
from pathlib import Path

import numpy as np

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")


def _table(x, y):
    table = np.column_stack([x, y])
    return np.array(table.shape, ">i4").tobytes() + table.astype(">f8").tobytes()


def run(classifier, jobs):
    """For each (training x, training y, test x): CPU seconds of training, leaves, and predictions."""
    data = [np.array(len(jobs), ">i4").tobytes(), *(_table(x, y) + _table(t, np.zeros(len(t))) for x, y, t in jobs)]
    command = ["java", "-Xmx8g", "-Xss64m", "-cp", JAR, str(Path(__file__).with_name("Weka.java")), classifier]
    lines = subprocess.run(command, input=b"".join(data), stdout=subprocess.PIPE, check=True).stdout.decode()
    results = [line.split() for line in lines.splitlines()]
    return [(float(seconds), float(leaves), np.array(list(answers)) == "1") for seconds, leaves, answers in results]

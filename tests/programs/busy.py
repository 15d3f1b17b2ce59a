# usage: python busy.py MILLISECONDS
# Spends that much CPU time in `inner`, and then a child spends as much in `forked`.
import os
import sys
import time


def inner():
    end = time.process_time() + int(sys.argv[1]) / 1000
    while time.process_time() < end:
        sum(range(10000))


def forked():
    inner()


def outer():
    inner()
    if os.fork():
        os.wait()
    else:
        forked()


outer()

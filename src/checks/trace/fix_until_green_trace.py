"""A pytest plug-in that prints the functions which failing tests call, and how many passing tests call each too."""

import _thread
import collections
import inspect
import json
import os
import sys
import threading
import time

import pytest

ASKED = json.loads(os.environ["FIX_UNTIL_GREEN_TRACE"])
MOST_NEIGHBOURS = 60
# No further test starts after the first limit. At the second, one that still runs is stopped as by Ctrl+C.
ENOUGH_SECONDS = 2
MOST_SECONDS = 5
FUNCTIONS_A_LINE = 20

calls = {}
outcomes = collections.defaultdict(set)
interrupter = threading.Timer(MOST_SECONDS, _thread.interrupt_main)
interrupter.daemon = True


def is_asked(node_id):
    return node_id.partition("::")[2] in ASKED["tests"]


def pytest_configure(config):
    # One process, and on past the failures, which are known already.
    vars(config.option).update(dist="no", maxfail=0, tbstyle="no")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    others = [item for item in items if not is_asked(item.nodeid)]
    spread = others[:: len(others) // MOST_NEIGHBOURS + 1]
    items[:] = [item for item in items if is_asked(item.nodeid)] + spread


@pytest.hookimpl(hookwrapper=True)
def pytest_runtestloop(session):
    session.trace_deadline = time.monotonic() + ENOUGH_SECONDS
    interrupter.start()
    yield
    interrupter.cancel()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    called = calls[item.nodeid] = set()

    def note(frame, _event, _argument):
        code = frame.f_code
        # Modules and the bodies of classes lack this flag.
        if code.co_flags & inspect.CO_OPTIMIZED:
            called.add((code.co_filename, code.co_firstlineno))

    threading.settrace(note)
    sys.settrace(note)
    yield
    sys.settrace(None)
    if time.monotonic() > item.session.trace_deadline:
        item.session.shouldstop = "enough has been traced"


def pytest_runtest_logreport(report):
    outcomes[report.nodeid].add(report.outcome)


def pytest_unconfigure():
    passing = [called.copy() for test, called in calls.items() if outcomes[test] == {"passed"}]
    failing = [called for test, called in calls.items() if is_asked(test) and "failed" in outcomes[test]]
    by_file = collections.defaultdict(list)
    for file, line in sorted(set().union(*failing)):
        by_file[file].append(f"{line}:{sum((file, line) in called for called in passing)}")
    root = os.path.join(os.path.realpath(ASKED["root"]), "")
    for file, functions in by_file.items():
        path = os.path.realpath(file)
        if path.startswith(root) and "site-packages" not in path and os.path.isfile(path):
            name = path[len(root) :].replace(os.sep, "/")
            for start in range(0, len(functions), FUNCTIONS_A_LINE):
                print(f"traced {' '.join(functions[start : start + FUNCTIONS_A_LINE])} of {len(passing)} in {name}")

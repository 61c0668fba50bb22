"""Jobs for the worker to import."""

import os
import time

from eotdash.errors import InputError


def process_id(progress):
    print("A library's chatter must not reach the replies.")
    return os.getpid()


def until_exists(path, progress):
    while not path.exists():
        progress(0.25, str(os.getpid()))
        time.sleep(0.01)


def never_report_again(progress):
    progress(0.25, str(os.getpid()))
    time.sleep(600)


def refuse(progress):
    raise InputError("Too few votes.")


def crash(progress):
    raise ZeroDivisionError("a private detail")


def die(progress):
    os._exit(1)


def read_standard_input(progress):
    return os.read(0, 1)

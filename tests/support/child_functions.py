"""Functions for the tests of `child_process.py`, where a child process can import them."""

import os

from yanxi.workspace.home.child_process import messages_from_parent


def numbers_with_process(count):
    for number in range(count):
        print("a stray print")
        yield number, os.getpid()


def dies_after_two(parent):
    for number in range(4):
        if number == 2 and os.getpid() != parent:
            os._exit(1)
        yield number, os.getpid() == parent


def refuses():
    raise LookupError("no such thing")


def doubles_messages():
    for message in messages_from_parent():
        yield message * 2

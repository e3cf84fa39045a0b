"""Run commands as root on a kernel that seems to have no Landlock."""

import os
import shutil
import sys

import pytest

PYTHON = shutil.which("python{}.{}".format(*sys.version_info), path="/usr/bin:/usr/local/bin")
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or not PYTHON,
    reason="needs root, and a Python that other users can read",
)
_HIDE_AND_RUN = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
WITHOUT_LANDLOCK = [sys.executable, "-c", _HIDE_AND_RUN]  # goes before a command

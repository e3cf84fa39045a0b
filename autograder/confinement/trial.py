"""Become a separate user, and print why student code must not run as one, if it must not."""

import sys
import tempfile
from pathlib import Path

from autograder.confinement import linux, users


def main(user: int, secrets: list[str]) -> None:
    libraries, temporary = linux.readable_paths(), Path(tempfile.gettempdir())
    try:
        users.become(user)
    except OSError as error:
        print(f"root may not change its user here ({error.strerror})")
    else:
        print(users.obstacle(secrets, libraries, temporary) or "")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])

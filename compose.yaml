# The instructor's tools in a Linux container: see docs/instructor.md. In this folder, run
#   docker compose run --rm --service-ports instructor
name: rlcourse
services:
  instructor:
    build:
      context: .
      dockerfile: autograder/packaging/container/Dockerfile
    pull_policy: build  # so it follows this clone
    init: true
    volumes:
      # Only root can enter /host, which hides these even if their disk ignores modes.
      - ${RLGRADE_HOME:-~/rlcourse-teaching}:/host/rlcourse-teaching
      - ./compose.yaml:/host/instructors-file:ro  # new files are given to its owner
    ports:
      - 127.0.0.1:${RLGRADE_PORT:-8899}:${RLGRADE_PORT:-8899}
    environment:
      JUPYTER_PORT: ${RLGRADE_PORT:-8899}
    security_opt: ["no-new-privileges:true"]
    cap_drop: [ALL]
    # To run each worker as a user of its own, measure its files, end it and clear up.
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETUID, SYS_PTRACE]

"""Run student code where it can do no harm: in a forked worker that Linux confines.

Start at `workers.start_worker`. It asks the `fork_server` for a process, which `linux` restricts
with Landlock and seccomp, within the `limits`. Where there is no Landlock, `users` stands in.
"""

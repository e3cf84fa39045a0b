"""Zips that leave the course: the students' bundle, and an autograder for Gradescope.

Start at `bundle`, or at the `gradescope` package. `archives` makes the zips and wheels for both.
`container` is the instructor's tools for a system that cannot confine student code.
"""

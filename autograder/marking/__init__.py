"""Mark written answers by question, on pages that need no server.

`rlgrade marking` starts at `handing_out`. It reads the `questions` and `answers`, divides them in
`sharing`, and writes each marker a `page`. `rlgrade marks` starts at `taking`. It reads a file in
`returned` and adds its marks to the `record`, which `scores` keeps in step with the gradebook.
A release that changes a question's points calls `rescoring`.
"""

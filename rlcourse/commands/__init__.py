"""What the subcommands of `rlcourse` do. Start at `rlcourse.cli`, which calls them.

`lab` is in `launching`, `check` in `progress`, `submit` in `handing_in`, and `exam` in
`practising`. `in_notebook` has the same as calls for a notebook, and `start_page` shows
`overview` as that page is opened. The other modules serve those.
"""

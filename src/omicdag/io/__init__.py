"""Files and objects to a `Study`, and lists to its ids.

`read` hands each input, as an `Opened`, to the first of `formats` that recognises it. Those share
`tables`, which goes from text to rows, a grid of numbers and a study. `named` joins tables, and
`sheets` adds the sample sheets. `chosen` turns the lists that options name into ids.
"""

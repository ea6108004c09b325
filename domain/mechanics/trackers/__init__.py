"""Trackers that a GM defines: small state machines written as data, with no expression and no code.

`reader` turns a document into a `definition`, and `writer` turns it back. `library` keeps a table's definitions beside
the `shipped` ones. `tracker` is the kind of countdown, and `turn` runs one command's effects.
"""

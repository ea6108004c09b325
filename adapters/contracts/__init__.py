"""The documents that are generated from the code: schemas, and the reference pages of the manual."""

"""Records, and what is decided from the log: the next record, an undo and an amendment.

A record is *in force* if it is on the chain of bases from the latest record, so has not been undone. The *tip* is the
newest such record. The *story* is the commands in force, with amendments applied. A *correction* is an undo, a redo, a
rewind or an amendment.
"""

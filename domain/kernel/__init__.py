"""What every mechanic is built from: commands, events, state, dice and state machines. It imports no mechanic."""

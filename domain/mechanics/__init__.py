"""One module per mechanic: commands, events, state, transition table, decide, evolve."""

"""The `doomclock` command: one module per subcommand or family of them."""

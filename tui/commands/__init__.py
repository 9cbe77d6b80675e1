"""The commands, each a function of its own name. `cli.COMMANDS` says which module holds it."""

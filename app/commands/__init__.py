"""One module a group of commands. Heavy libraries are imported inside the command."""

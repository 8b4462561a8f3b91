"""One module per `rig` subcommand, each with a click command named `command`."""

"""`python -m redraft.cli`, which is how `torchrun` starts the command."""

from redraft.cli.main import main

main()

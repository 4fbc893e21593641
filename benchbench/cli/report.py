"""`bench report`."""

from benchbench.cli.options import Anonymize, Folder, Plugins, Quiet
from benchbench.cli.run import show
from benchbench.workflows.terminal import Terminal


def command(
    folder: Folder, plugins: Plugins = None, anonymize: Anonymize = None, quiet: Quiet = False
) -> None:
    """Rebuild the tables and the page from stored partitions."""
    from benchbench.workflows.rebuild import rebuild_folder

    show(rebuild_folder(folder, plugins or [], anonymize, Terminal(quiet, command=True)))

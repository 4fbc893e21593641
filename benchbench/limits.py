"""The stated limits on input. Each is well above real use, and is checked before the work."""

from dataclasses import dataclass

from benchbench.errors import InputError


@dataclass(frozen=True)
class Limit:
    """The most of something that is accepted, and what to do about more."""

    most: int
    what: str
    fix: str

    def check(self, count: int) -> None:
        """Raise `InputError` if `count` is past the limit."""
        if count > self.most:
            raise InputError(f"{count:,} {self.what}, but the limit is {self.most:,}; {self.fix}")


CONFIG_BYTES = Limit(1_000_000, "bytes of config", "keep graphs in files of their own")
CONFIG_DEPTH = Limit(20, "levels of nesting", "flatten the config")
SWEEP = Limit(10_000, "combinations of parameters", "sweep fewer values")
SERIES = Limit(200_000, "pairs of problem and algorithm", "split the run")
TRIALS = Limit(50_000_000, "planned trials", "use fewer seeds or orders, or split the run")
ALL_ORDERS_NODES = Limit(9, "nodes for `orders: all`", "give a number of orders instead")
NODES = Limit(20_000_000, "nodes", "use a part of the graph")
EDGES = Limit(100_000_000, "edges", "use a part of the graph")
FOLDER_FILES = Limit(100_000, "files in a folder that a parameter names", "name a smaller one")

"""The one error that the benchmark reports without a traceback."""


class BenchError(Exception):
    """A measurement could not be made, or cannot be trusted."""

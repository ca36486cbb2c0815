"""The errors this package raises on purpose. Each message gives the cause and the fix."""


class CompatError(Exception):
    """Something a user can put right. The command line prints it without a traceback."""


class ShimError(CompatError):
    """A shim is malformed, or its target is not what it expects.

    Deliberately not an ImportError or AttributeError: vLLM and the plugin catch those as feature tests.
    """


class UnsupportedError(CompatError):
    """A feature or a pair of versions whose meaning no shim can keep."""

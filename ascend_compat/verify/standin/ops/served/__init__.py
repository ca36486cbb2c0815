"""Operators that only whole commands reach. A rehearsal's server imports each module here.

So a new module leaves the results of the features as they are, and those of commands that do not use it.
"""

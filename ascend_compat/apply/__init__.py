"""The import hook, patching, and the journal that undoes it."""

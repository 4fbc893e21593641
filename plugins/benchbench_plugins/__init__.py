"""The built-in plugins. They register through the entry point and use the public API alone.

Every module whose name has no leading underscore is imported at start-up, so heavy libraries are
imported inside functions or by private modules.
"""

"""Generates the reference and the man pages. cmake/reference.cmake runs it."""

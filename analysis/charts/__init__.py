"""Figures of the findings, for files and for the site."""

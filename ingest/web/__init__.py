"""Polite HTTP: an identity, a steady pace, retries, and one host at a time."""

"""Findings from the knowledge base: patterns, forecasts, alerts, DCE and event studies."""

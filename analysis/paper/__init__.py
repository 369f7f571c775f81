"""The method of "Mining Illegal Insider Trading of Stocks: A Proactive Approach"."""

WINDOW_DAYS = 50
# The three forecasts, in the paper's order.
METHODS = ("window", "day", "history")
THRESHOLD = 0.8

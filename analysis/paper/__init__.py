"""The method of Islam, Ghafoor and Eberle, "Mining Illegal Insider Trading of Stocks"."""

WINDOW_DAYS = 50
# The three forecasts, in the paper's order.
METHODS = ("window", "day", "history")
THRESHOLD = 0.8

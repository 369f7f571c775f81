"""The default detector: abnormal volume from a pooled LSTM, scored against prosecuted cases."""

CAVEAT = (
    "An alert is a lead, not evidence. Rumour, public news and chance all move volume,"
    " and most alerts have such a cause."
)
TOO_FEW_BARS = "Too few bars to learn normal volume from: `tippee market` fetches more."
FALSE_ALARM_RATE = 0.01

# What `evaluate` compares: each method, and what it is.
METHODS = {
    "watch": "watch: nothing after the day before",
    "review": "review: with days 0 and +1",
    "paper": "the paper's patterns",
    "abnormal_volume": "the LSTM's abnormal volume",
    "pattern_match": "its likeness to other cases'",
    "volume_rise": "volume, 10 days against 20",
    "run_up": "size of the run-up",
    "news_size": "size of news",
    "liquidity": "liquidity",
}
COMPARISONS = {
    "matched": "Against matched controls",
    "all": "Against all announcements",
    "hacked": "Hacked earnings: traded or not",
}

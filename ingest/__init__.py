"""The outside world into the knowledge base: the SEC, DOJ, price vendors and users' files."""

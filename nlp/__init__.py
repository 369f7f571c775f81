"""Text into records: classify releases, extract their facts and resolve them into cases."""

"""Join what single releases say into cases, people, companies and events."""
